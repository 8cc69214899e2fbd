package main

import (
	"math/rand/v2"
	"slices"
)

// recipe describes a benchmark in which a sample's views are images of one class.
type recipe struct {
	views, samples int
	// noise is the deviation of the Gaussian noise on every view but the first.
	noise float64
}

// pick returns, for each view, the image of each sample. No image of a class
// serves twice until all of them have served.
func (r *recipe) pick(classes []byte, random *rand.Rand) [][]int {
	order := random.Perm(len(classes))
	members, unused := make(map[byte][]int), make(map[byte][]int)
	for i, image := range order {
		class := classes[image]
		members[class] = append(members[class], image)
		if i >= r.samples {
			unused[class] = append(unused[class], image)
		}
	}
	picks := [][]int{order[:r.samples]}
	for range r.views - 1 {
		picked := make([]int, r.samples)
		for i, first := range picks[0] {
			class := classes[first]
			deck := unused[class]
			if len(deck) == 0 {
				deck = slices.Clone(members[class])
				random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
			}
			picked[i], unused[class] = deck[0], deck[1:]
		}
		picks = append(picks, picked)
	}
	return picks
}

// addNoise keeps the pixels between 0 and 1.
func addNoise(pixels []float32, deviation float64, random *rand.Rand) {
	for i, x := range pixels {
		pixels[i] = min(max(x+float32(deviation*random.NormFloat64()), 0), 1)
	}
}

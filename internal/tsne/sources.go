package tsne

import (
	"slices"

	"github.com/facetclust/facet/internal/kernel"
)

// vectorBlock is a multiple of every kernel's width.
const vectorBlock = 16

// sources holds masses that repel, with a slice for each quantity so that the vector kernels can sum them.
type sources struct {
	kernels    *kernel.Set
	count      int
	x, y, mass []float32
	// The rest is working memory.
	ones, dx, dy, inverse, weight []float32
}

func newSources(most int) *sources {
	most += vectorBlock
	s := &sources{kernels: kernel.Best(), ones: slices.Repeat([]float32{1}, most)}
	for _, quantity := range []*[]float32{&s.x, &s.y, &s.mass, &s.dx, &s.dy, &s.inverse, &s.weight} {
		*quantity = kernel.Alloc(most)
	}
	return s
}

func (s *sources) add(at Point, mass float32) {
	s.x[s.count], s.y[s.count], s.mass[s.count] = at.X, at.Y, mass
	s.count++
}

// pad adds empty sources up to a whole number of vectors, since a part of one is slow.
func (s *sources) pad() {
	for s.count%vectorBlock != 0 {
		s.add(Point{}, 0)
	}
}

// repel returns the sums of mass·w²·(at − source) and of mass·w, where w = 1 / (1 + ‖at − source‖²).
// The point must be among the sources, and does not count.
func (s *sources) repel(at Point) (force Point, closeness float32) {
	k := s.kernels
	dx, dy, inverse, weight := s.dx[:s.count], s.dy[:s.count], s.inverse[:s.count], s.weight[:s.count]
	k.Affine(dx, s.x, -1, at.X)
	k.Affine(dy, s.y, -1, at.Y)
	k.MulAdd(inverse, dx, dx, s.ones)
	k.MulAdd(inverse, dy, dy, inverse)
	k.Div(weight, s.mass, inverse)
	closeness = k.Sum(weight) - 1
	k.Div(weight, weight, inverse)
	k.Mul(dx, dx, weight)
	k.Mul(dy, dy, weight)
	return Point{k.Sum(dx), k.Sum(dy)}, closeness
}

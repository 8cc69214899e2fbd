// Package synthetic generates multi-view data whose clusters are known.
package synthetic

import (
	"fmt"
	"math/rand/v2"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
)

// Clusters is the number of clusters in the data.
const Clusters = 4

// Data returns samples in two views, neither of which separates all clusters:
// "shape" cannot tell class a from b, and "colour" cannot tell c from d.
func Data(samples int, seed uint64) *dataset.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	data := &dataset.Data{}
	classes := make([]int, samples)
	for i := range classes {
		classes[i] = i % Clusters
		data.IDs = append(data.IDs, fmt.Sprintf("s%04d", i+1))
		data.Labels = append(data.Labels, string(rune('a'+classes[i])))
	}
	data.Views = []dataset.View{
		view("shape", 12, [Clusters]int{0, 0, 1, 2}, classes, random),
		view("colour", 9, [Clusters]int{0, 1, 2, 2}, classes, random),
	}
	return data
}

// view draws each sample around the centre of its class's blob. A blob is high
// in every third feature, starting at its own number.
func view(name string, features int, blobOf [Clusters]int, classes []int, random *rand.Rand) dataset.View {
	const blobs, low, high, noise = 3, 0.3, 0.7, 0.08
	values := matrix.New(len(classes), features)
	for i, class := range classes {
		for j := range features {
			centre := low
			if j%blobs == blobOf[class] {
				centre = high
			}
			values.Row(i)[j] = float32(centre + noise*random.NormFloat64())
		}
	}
	names := make([]string, features)
	for j := range names {
		names[j] = fmt.Sprintf("%s%d", name, j+1)
	}
	return dataset.View{Name: name, Features: names, Values: values}
}

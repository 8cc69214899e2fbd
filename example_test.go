package facet_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
)

// Fit a model, save it, and place a new sample with the saved copy.
func Example() {
	views := func(sizes, colours [][]float64) *dataset.Data {
		size, errSize := dataset.FromRows(sizes)
		colour, errColour := dataset.FromRows(colours)
		if errSize != nil || errColour != nil {
			log.Fatal(errSize, errColour)
		}
		return &dataset.Data{Views: []dataset.View{{Name: "size", Values: size}, {Name: "colour", Values: colour}}}
	}
	ctx := context.Background()

	fruit := views(
		[][]float64{{0.9, 0.8}, {0.8, 0.9}, {0.9, 0.9}, {0.1, 0.2}, {0.2, 0.1}},
		[][]float64{{0.1, 0.9}, {0.2, 0.8}, {0.1, 0.8}, {0.9, 0.1}, {0.8, 0.1}},
	)
	// Five samples are too few for the default method to learn from.
	result, err := facet.Fit(ctx, fruit, facet.Config{K: 2, Method: "kmeans"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Clusters)

	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		log.Fatal(err)
	}
	model, err := facet.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	placed, err := model.Predict(ctx, views([][]float64{{0.15, 0.15}}, [][]float64{{0.85, 0.1}}), facet.Hardware{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(placed.Clusters)
	// Output:
	// [0 0 0 1 1]
	// [1]
}

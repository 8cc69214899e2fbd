// Command scale times k-means or the neighbour search on an .npy file, and prints JSON. scale.py runs it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
)

var (
	k       = flag.Int("k", 10, "clusters, or neighbours")
	seed    = flag.Uint64("seed", 0, "seed of k-means, or of the checked rows")
	threads = flag.Int("threads", 2, "threads")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	measure := map[string]func(context.Context, matrix.Dense) (map[string]any, error){"kmeans": kMeans, "recall": recall}[flag.Arg(0)]
	if measure == nil || flag.NArg() != 2 {
		return errors.New("usage: scale [FLAGS] kmeans|recall FILE")
	}
	data, err := dataset.Load(ctx, flag.Args()[1:], dataset.Options{})
	if err != nil {
		return err
	}
	figures, err := measure(ctx, matrix.Collect(data.Views[0].Values))
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(figures)
}

// kMeans times one start, and the labels, since scikit-learn's fit gives those too.
func kMeans(ctx context.Context, points matrix.Dense) (map[string]any, error) {
	start := time.Now()
	centres, err := cluster.KMeans(ctx, points, *k, cluster.KMeansOptions{Seed: *seed, Threads: *threads})
	if err != nil {
		return nil, err
	}
	labels, _ := cluster.Assign(points, centres)
	return map[string]any{"seconds": time.Since(start).Seconds(), "centres": centres.Data, "labels": labels}, nil
}

// recall times the search for every point's neighbours, and checks some points against the exact search.
func recall(ctx context.Context, points matrix.Dense) (map[string]any, error) {
	start := time.Now()
	index, err := graph.NewIndex(ctx, graph.Euclidean, points, *k+1, *threads)
	if err != nil {
		return nil, err
	}
	found, err := index.Search(ctx, points)
	if err != nil {
		return nil, err
	}
	seconds := time.Since(start).Seconds()

	// So few queries are always searched exactly.
	checked := rand.New(rand.NewPCG(*seed, 0)).Perm(points.Rows)[:min(2000, points.Rows)]
	start = time.Now()
	truth, err := graph.Euclidean.Search(ctx, matrix.Take(points, checked), points, *k+1, *threads)
	exactSeconds := time.Since(start).Seconds() * float64(points.Rows) / float64(len(checked))
	var hits, wanted float64
	for i, neighbours := range truth.Rows {
		for _, j := range neighbours {
			if j == checked[i] {
				continue
			}
			wanted++
			if slices.Contains(found.Rows[checked[i]], j) {
				hits++
			}
		}
	}
	return map[string]any{"seconds": seconds, "exact_seconds": exactSeconds, "recall": hits / wanted, "share": index.Share()}, err
}

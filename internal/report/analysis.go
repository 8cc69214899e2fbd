package report

import (
	"context"
	"math/rand/v2"
	"strconv"
)

// maxShown is the most clusters or classes that are described one by one.
const maxShown = 120

// analysis holds every number that the page, the tables and the figures show.
// The page's template reads its exported fields and methods.
type analysis struct {
	Fit
	threads int
	// rows are the samples on the map, in random order.
	rows []int

	// Clusters has an element for each of the k clusters.
	Clusters []profile
	// Silhouette is the mean over all samples, as estimated from SilhouetteRows of them.
	Silhouette     float64
	SilhouetteRows int
	// FeaturesSampled says that some view's means were estimated from a sample.
	FeaturesSampled bool

	Views []viewProfile
	// Cohesion is measured in all views together.
	Cohesion   cohesion
	agreements []agreement
	// patterns holds the most frequent first.
	patterns []pattern
	// classes holds the largest known classes, in the order of the clusters that they match.
	classes []class

	// Maps holds the embedding's map, and then those of the views.
	Maps       []sheet
	Colourings []colouring
	// followsMissing says that the clusters mirror which views the samples have.
	followsMissing bool
}

func analyse(ctx context.Context, fit Fit, threads int) (*analysis, error) {
	a := &analysis{Fit: fit, threads: threads}
	a.rows = drawRows(fit.Run.Samples, maxMapped, a.random())
	// A step may use what the earlier ones found.
	for _, step := range []func(context.Context) error{
		a.profileClusters, a.measureSilhouettes, a.findFeatures, a.countPatterns, a.matchClasses,
		a.mapEmbedding, a.examineViews, a.colour,
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// random returns a new generator, in the state that the fit's seed decides.
func (a *analysis) random() *rand.Rand { return rand.New(rand.NewPCG(a.Run.Seed, 0x7265706f7274)) }

// id names a sample as labels.csv does.
func (a *analysis) id(row int) string {
	if a.Data.IDs == nil {
		return strconv.Itoa(row + 1)
	}
	return a.Data.IDs[row]
}

// Shown returns the clusters that are described one by one: the largest, less any that are empty.
func (a *analysis) Shown() []profile {
	var shown []profile
	for _, p := range a.Clusters[:min(len(a.Clusters), maxShown)] {
		if p.Size > 0 {
			shown = append(shown, p)
		}
	}
	return shown
}

package report

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/facetclust/facet/internal/report/covariate"
	"github.com/facetclust/facet/internal/report/marker"
)

// maxShown is the most clusters or classes that are described one by one.
const maxShown = 120

// analysis holds every number that the page, the tables and the figures show.
// The page's template reads its exported fields and methods.
type analysis struct {
	Fit
	threads int
	// stopped returns an error once the report is no longer wanted.
	stopped func() error
	// rows are the samples on the map, in random order.
	rows []int

	// Clusters has an element for each of the k clusters.
	Clusters []profile
	// Silhouette is the mean over all samples, as estimated from SilhouetteRows of them.
	Silhouette     float64
	SilhouetteRows int
	// markers has a table for each view.
	markers []*marker.Table

	Views []viewProfile
	// Cohesion is measured in all views together.
	Cohesion   cohesion
	agreements []agreement
	// patterns holds the most frequent first.
	patterns []pattern
	// classes holds the largest known classes, in the order of the clusters that they match.
	classes []class
	batches covariate.Column

	// Maps holds the embedding's map, and then those of the views.
	Maps       []sheet
	Colourings []colouring
	// short holds names as the page cuts them.
	short map[string]string
}

func analyse(ctx context.Context, fit Fit, threads int) (*analysis, error) {
	a := newAnalysis(ctx, fit, threads)
	return a, a.measure(ctx)
}

func newAnalysis(ctx context.Context, fit Fit, threads int) *analysis {
	a := &analysis{Fit: fit, threads: threads, stopped: ctx.Err}
	a.rows = drawRows(fit.Run.Samples, maxMapped, a.random())
	return a
}

func (a *analysis) measure(ctx context.Context) error {
	// A step may use what the earlier ones found.
	for _, step := range []func(context.Context) error{
		a.profileClusters, a.measureSilhouettes, a.findFeatures, a.countPatterns, a.matchClasses,
		a.countBatches, a.shortenNames, a.mapEmbedding, a.examineViews, a.colour,
	} {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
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

package facet

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// Values of Config.Resamples.
const (
	DefaultResamples = 8
	NoResamples      = -1

	maxResamples = 1000
)

// Stability says how well refits on random parts of the samples find a fit's clusters again. Each figure runs from 0 to 1.
type Stability struct {
	// Resamples is the number of refits.
	Resamples int `json:"resamples"`
	// Overall is the mean adjusted Rand index between the fit and a refit.
	Overall float64 `json:"overall"`
	// Clusters holds each cluster's mean Jaccard index with the most similar cluster of a refit.
	Clusters []float64 `json:"clusters"`
	// Samples says, for each sample, how much of its cluster the refits keep it with.
	Samples []float32 `json:"-"`
	// Wins says how often the refits found each number of clusters, by rising K. A K of 1 means no clusters at all.
	Wins      []Win     `json:"wins"`
	Consensus Consensus `json:"-"`
}

// Win is the share of the refits that found K clusters.
type Win struct {
	K     int     `json:"k"`
	Share float64 `json:"share"`
}

// Consensus compares up to 200 samples, drawn from every cluster.
type Consensus struct {
	// Samples holds their positions in the data, ordered by cluster and then by falling stability.
	Samples []int
	// Together holds, for each two of them, the share of the refits that put them in one cluster.
	Together [][]float32
}

func (c Config) checkResamples() error {
	if c.Resamples < NoResamples || c.Resamples > maxResamples {
		return fault.Usage.Errorf("%v is %d: ask for at most %d refits, or for none", fault.Field("Config.Resamples"), c.Resamples, maxResamples)
	}
	return nil
}

// resamples returns the number of refits for a model that has its clusters.
func (c Config) resamples(m *Model) int {
	if c.Resamples == 0 && m.readsComponents() && m.k <= assess.MaxK {
		return DefaultResamples
	}
	return max(c.Resamples, 0)
}

const stabilityStage = "stability"

// stability returns nil if no refits are asked for. The clusters have their public numbers.
func (f *fitting) stability(ctx context.Context, clusters []int, embedding matrix.Dense) (*Stability, error) {
	count := f.config.resamples(f.model)
	if count == 0 {
		return nil, nil //nolint:nilnil // It is the value of a field that may be nil.
	}
	f.job.Progress(method.Progress{Stage: stabilityStage, Epochs: count})
	p, err := f.newPanel(ctx, clusters)
	if err != nil {
		return nil, err
	}
	refits, err := p.refitAll(ctx, count)
	if err != nil {
		return nil, err
	}
	agreement, err := assess.Agree(p.clusters, f.model.k, refits)
	if err != nil {
		return nil, err
	}
	s := &Stability{Resamples: count, Overall: agreement.Overall, Clusters: agreement.Clusters, Wins: winsOf(refits), Consensus: p.consensus(agreement.Samples, refits)}
	s.Samples, err = assess.Spread(ctx, embedding, clusters, p.rows, agreement.Samples, f.job.Threads)
	return s, err
}

func winsOf(refits []assess.Refit) (wins []Win) {
	counts := map[int]float64{}
	for _, refit := range refits {
		counts[refit.K]++
	}
	for _, k := range slices.Sorted(maps.Keys(counts)) {
		wins = append(wins, Win{k, counts[k] / float64(len(refits))})
	}
	return wins
}

// consensus takes the stability of each of the panel's samples.
func (p *panel) consensus(stability []float32, refits []assess.Refit) (c Consensus) {
	const mostSamples = 200
	k, random := p.fit.model.k, p.job.Random()
	least := min(max(mostSamples/(4*k), 1), 3)
	places := matrix.Stratified(random.Perm(len(p.rows)), p.clusters, mostSamples, least, random)
	if len(places) > mostSamples {
		places = matrix.Sample(matrix.Stratified(places, p.clusters, max(mostSamples-least*k, 0), least, random), mostSamples, random)
	}
	slices.SortStableFunc(places, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.clusters[a], p.clusters[b]), cmp.Compare(stability[b], stability[a]))
	})
	for _, place := range places {
		c.Samples = append(c.Samples, p.rows[place])
	}
	c.Together = assess.Together(places, refits)
	return c
}

package facet

import "github.com/facetclust/facet/fault"

// Values of Config.Resamples.
const (
	DefaultResamples = 10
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

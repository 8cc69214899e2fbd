package auto

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/event"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

const (
	weighedRows = 2000
	// gapColumns is how many leading components a gap is looked for in.
	gapColumns = 32
	// A view earns full trust if this share of its variance lies between clear clusters of its own, or if the
	// neighbours in another view predict that share of it.
	clusteredShare, predictedShare = 0.2, 0.15
	// significant is a t statistic. It is high as the pairs of neighbours are not independent.
	significant = 3.5
	// leastOverlap is how many samples two views must share to be judged unrelated, unless that is most of them.
	leastOverlap = 50
	// leastWeight is the share of the highest weight below which a view is set aside.
	leastWeight = 0.02
)

// evidence is what is known of one view.
type evidence struct {
	// strength is the view's variance, in typical columns, and clustered is the share of it that lies between clear clusters.
	strength, clustered float64
	aboveNoise          bool
	// outranked says that its clusters are its own affair, which the others' go before.
	outranked bool
	// predictedBy holds the share of the variance that each other view's neighbours predict. It is
	// 0 if that could be chance, and NaN if the two share too few samples to tell.
	predictedBy []float64
}

func (e evidence) hasClusters() bool { return e.clustered >= clusteredShare }

// trust runs from 0 to 1. anyClusters says that one of the views has clusters.
func (e evidence) trust(views []evidence, anyClusters bool) float64 {
	earned := e.clustered / clusteredShare
	for u, share := range e.predictedBy {
		// Two views can agree on a mere gradient. So where some have clusters, only those can vouch for another.
		if math.IsNaN(share) && e.aboveNoise {
			earned = 1
		} else if share > 0 && (views[u].hasClusters() || !anyClusters) {
			earned = max(earned, share/predictedShare)
		}
	}
	earned = min(earned, 1)
	return earned * earned
}

// weigh adds the views' weights to the state, of which the highest that is learned is 1, and tells of their conflicts.
func (s *settings) weigh(ctx context.Context, job method.Training, state method.State) error {
	weights := matrix.RowOf(slices.Repeat([]float32{1}, len(job.Views))...)
	state[method.WeightsName] = weights
	for v, weight := range job.Weights {
		weights.Data[v] = float32(weight)
	}
	in, err := newInputs(job.Job, state)
	if err != nil || len(in) == 1 {
		return err
	}
	found, err := in.examine(ctx, job.Job, state)
	if err != nil {
		return err
	}
	for i, weight := range weightsFrom(found, s.Screen) {
		if _, given := job.Weights[in[i]]; !given {
			weights.Data[in[i]] = float32(weight)
		}
	}
	in.tell(job, found, weights.Data)
	return nil
}

const (
	viewSetAside  event.Code = "view-set-aside"
	viewsDisagree event.Code = "views-disagree"
)

// tell names the views that were set aside, and those in use that disagree.
func (in inputs) tell(job method.Training, found []evidence, weights []float32) {
	for i, e := range found {
		name := job.Name(in[i])
		if weights[in[i]] == 0 {
			why := "it shows no clear clusters of its own, and has little in common with the views that were used"
			if e.outranked {
				why = "it has a grouping of its own, which is unrelated to what the other views show; fit it alone to see that"
			}
			job.Notify(viewSetAside.Warnf("view %q was set aside: %s; to use it all the same, give it a weight, as with %v", name, why, fault.Field("Config.WeightOf").For(name).Is("1")))
			continue
		}
		for j, other := range found[:i] {
			if weights[in[j]] > 0 && e.hasClusters() && other.hasClusters() && max(e.predictedBy[j], other.predictedBy[i]) < predictedShare/3 {
				job.Notify(viewsDisagree.Warnf("views %q and %q show different groupings: each has clear clusters, but those of one say little about the other's; "+
					"fit each view alone to see its own", job.Name(in[j]), name))
			}
		}
	}
}

// weightsFrom gives a trusted view the root of its strength. At their own strengths a wide view would
// drown a narrow one, and at equal weights a few columns would count as much as thousands.
func weightsFrom(views []evidence, screen bool) []float64 {
	views = slices.Clone(views)
	for v, e := range views {
		if e.outranked && screen {
			views[v] = evidence{}
		}
	}
	anyClusters := slices.ContainsFunc(views, evidence.hasClusters)
	trusts := make([]float64, len(views))
	for v, e := range views {
		if trusts[v] = e.trust(views, anyClusters); !screen {
			trusts[v] = 1
		}
	}
	// Without clear clusters anywhere, a view that is more than noise keeps at least its own strength. If none is, all do.
	nothingShows := slices.Max(trusts) == 0 && !slices.ContainsFunc(views, func(e evidence) bool { return e.aboveNoise })
	keeps := func(v int) bool { return nothingShows || views[v].aboveNoise && !anyClusters }
	weights, strongest := make([]float64, len(views)), 0.0
	for v, e := range views {
		if trusts[v] > 0 || keeps(v) {
			strongest = max(strongest, e.strength)
		}
	}
	if strongest == 0 {
		return slices.Repeat([]float64{1}, len(views))
	}
	for v, e := range views {
		if weights[v] = trusts[v] * math.Sqrt(e.strength/strongest); keeps(v) {
			weights[v] = max(weights[v], e.strength/strongest)
		}
	}
	highest := slices.Max(weights)
	for v := range weights {
		// A narrow view that has earned full trust stays, however wide the others are.
		if weights[v] /= highest; weights[v] < leastWeight && trusts[v] < 1 {
			weights[v] = 0
		}
	}
	return weights
}

// examine gathers the evidence on a sample of the rows.
func (in inputs) examine(ctx context.Context, job method.Job, state method.State) ([]evidence, error) {
	views, err := in.sample(ctx, job, weighedRows, job.Random())
	if err != nil {
		return nil, err
	}
	blurred, _ := in.blur(job, views, state)
	found, nearest := make([]evidence, len(in)), make([]graph.Neighbours, len(in))
	// The views are examined side by side, and share any threads that are left over.
	team, threads := linear.NewTeam(job.Threads), max(job.Threads/len(in), 1)
	err = team.Try(ctx, len(in), func(_ *linear.Multiplier, i int) (err error) {
		rows, reduced := views[i].rows(), job.Reduced[in[i]]
		found[i] = evidence{strength: reduced.Strength, aboveNoise: reduced.AboveNoise, predictedBy: make([]float64, len(in))}
		// Where rows have few entries, those that share one stand apart from all others, even in random data.
		if !reduced.FewEntries {
			if found[i].clustered, err = partition.ShareAcrossGaps(ctx, matrix.Take(blurred[i], rows).Left(gapColumns), cluster.Gap.Certainty, threads); err != nil {
				return err
			}
		}
		nearest[i], err = graph.OthersAmong(ctx, blurred[i].Dense, rows, min(viewLinks, linksAmong(len(rows))), threads)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = team.Each(ctx, len(in)*len(in), func(m *linear.Multiplier, pair int) {
		if i, j := pair/len(in), pair%len(in); i != j {
			found[i].predictedBy[j] = views[i].predictedBy(m, nearest[j].Rows)
		}
	})
	if err != nil {
		return nil, err
	}
	return found, outrank(ctx, found, views, blurred, job.Threads)
}

// predictedBy returns an element of evidence.predictedBy, from another view's neighbours. It is Moran's I.
func (v view) predictedBy(m *linear.Multiplier, nearest [][]int) float64 {
	own := v.rows()
	shared := slices.DeleteFunc(slices.Clone(own), func(row int) bool { return len(nearest[row]) == 0 })
	if len(shared) < leastOverlap && 2*len(shared) < len(own) {
		return math.NaN()
	}
	centred, places := m.Gather(v, shared), make([]int, v.Rows)
	linear.Centre(centred)
	for place, row := range shared {
		places[row] = place
	}
	var sum, squares, links float64
	around := make([]float32, v.Cols)
	for place, row := range shared {
		clear(around)
		for _, other := range nearest[row] {
			if v.present[other] {
				linear.Add(around, centred.Row(places[other]))
				links++
			}
		}
		alike := linear.Dot(centred.Row(place), around)
		sum, squares = sum+alike, squares+alike*alike
	}
	// The statistic cannot pass the root of the number of samples.
	if sum <= min(significant, 0.6*math.Sqrt(float64(len(shared))))*math.Sqrt(squares) {
		return 0
	}
	return sum / links / (linear.Dot(centred.Data, centred.Data) / float64(len(shared)))
}

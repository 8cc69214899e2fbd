package partition

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// Discriminant takes clusters for normal clouds that share one covariance, as Fisher's linear discriminant does. A graph
// sees only a point's nearest, whereas this learns from all members of a cluster, and discounts the directions in which
// every cluster varies. It is safe for concurrent use.
type Discriminant struct {
	// Components are the leading ones of the embeddings side by side.
	Components matrix.Dense
	// points are the first of them, scaled so that their covariance and the ridge add up to the identity.
	points matrix.Dense
}

// NewDiscriminant takes one or more embeddings of the same points, which count alike.
func NewDiscriminant(ctx context.Context, m *linear.Multiplier, embeddings []matrix.Dense, seed uint64) (Discriminant, error) {
	// With more columns, or fewer points for each, the discriminant would learn its clusters by heart.
	const mostColumns, pointsPerColumn = 32, 8
	// The ridge is this share of the mean variance. Without it, a faint direction would count as much as any.
	const ridgeShare = 0.2
	centred := make([]matrix.Dense, len(embeddings))
	for i, embedding := range embeddings {
		var err error
		if centred[i], _, err = cluster.Centred(embedding); err != nil {
			return Discriminant{}, err
		}
		linear.Normalise(centred[i].Data)
	}
	joined := matrix.Join(centred)
	variances, axes, err := m.Leading(m.Covariance(ctx, joined), mostColumns, joined.Cols, linear.NewRandom(seed))
	if err != nil {
		return Discriminant{}, err
	}
	variances = variances[:min(len(variances), joined.Rows/pointsPerColumn+1)]
	components, scales := m.ABt(joined, axes), matrix.New(len(variances), axes.Rows)
	if ridge := ridgeShare * stat.Mean(variances, nil); ridge > 0 {
		for c, variance := range variances {
			scales.Row(c)[c] = float32(1 / math.Sqrt(variance+ridge))
		}
	}
	return Discriminant{components, m.ABt(components, scales)}, nil
}

// clouds are the means and the sizes of some clusters, and what whitens the covariance within them.
type clouds struct {
	means  matrix.Dense
	sizes  []float32
	within linear.Whitening
}

func (d Discriminant) clouds(m *linear.Multiplier, clusters []int) (clouds, error) {
	means, sizes := cluster.Means(d.points, clusters, slices.Max(clusters)+1)
	return d.cloudsAt(m, means, sizes)
}

func (d Discriminant) cloudsAt(m *linear.Multiplier, means matrix.Dense, sizes []float32) (clouds, error) {
	weighted := matrix.New(means.Dims())
	for c, size := range sizes {
		linear.AddScaled(weighted.Row(c), -size/float32(d.points.Rows), means.Row(c))
	}
	within, err := linear.Whiten(m.AtB(weighted, means), 1)
	return clouds{means, sizes, within}, err
}

// Explained returns how much clusters tell of a point, in nats: −½ log Λ, where Wilks's Λ is the determinant of the
// covariance within the clusters over that of all points. It is the criterion of Friedman and Rubin, "On Some Invariant
// Criteria for Grouping Data".
func (d Discriminant) Explained(m *linear.Multiplier, clusters []int) (float64, error) {
	c, err := d.clouds(m, clusters)
	return -c.within.LogDeterminant / 2, err
}

// Join makes each of some rising numbers of clusters out of as many parts or more. It uses Ward's method, in distances that the
// spread within the parts does not dominate. That spread grows as they are joined, so it is measured again each time that a tenth are gone.
func (d Discriminant) Join(ctx context.Context, m *linear.Multiplier, parts, ks []int) ([][]int, error) {
	means, sizes := cluster.Means(d.points, parts, slices.Max(parts)+1)
	joined, divisions := seq.UpTo(means.Rows), make([][]int, len(ks))
	for left := len(ks); left > 0; {
		c, err := d.cloudsAt(m, means, sizes)
		if err != nil {
			return nil, err
		}
		tree, err := newTreeOfMeans(ctx, m.ABt(means, c.within.Rows), slices.Clone(sizes), linear.Team{m})
		if err != nil {
			return nil, err
		}
		fewer := max(ks[0], means.Rows*9/10)
		for ; left > 0 && ks[left-1] >= fewer; left-- {
			divisions[left-1] = seq.Pick(seq.Pick(tree.Cut(ks[left-1]), joined), parts)
		}
		merged := tree.Cut(fewer)
		means, sizes = mergeMeans(means, sizes, merged, fewer)
		joined = seq.Pick(merged, joined)
	}
	return divisions, nil
}

func mergeMeans(means matrix.Dense, sizes []float32, into []int, count int) (matrix.Dense, []float32) {
	merged, totals := matrix.New(count, means.Cols), make([]float32, count)
	for part, c := range into {
		totals[c] += sizes[part]
	}
	for part, c := range into {
		linear.AddScaled(merged.Row(c), sizes[part]/totals[c], means.Row(part))
	}
	return merged, totals
}

// Settle moves each point to the likeliest of the clusters that it has links to in a graph, for which their
// weights are the prior. So the inside of a cluster stays, whatever its shape. No cluster is emptied.
func (d Discriminant) Settle(m *linear.Multiplier, g graph.Graph, clusters []int) ([]int, error) {
	const rounds = 5
	linked := matrix.New(len(clusters), slices.Max(clusters)+1)
	for i, links := range g {
		row := linked.Row(i)
		for _, link := range links {
			row[clusters[link.To]] += link.Weight
		}
	}
	for range rounds {
		c, err := d.clouds(m, clusters)
		if err != nil {
			return nil, err
		}
		directions, offsets := c.likelihoods(m)
		likelihoods, moved, filled := m.Scores(d.points, directions, offsets), make([]int, len(clusters)), make([]bool, linked.Cols)
		for i, own := range clusters {
			moved[i] = likeliest(own, likelihoods.Row(i), linked.Row(i))
			filled[moved[i]] = true
		}
		if slices.Contains(filled, false) || slices.Equal(moved, clusters) {
			break
		}
		for i, from := range clusters {
			if from == moved[i] {
				continue
			}
			for _, link := range g[i] {
				row := linked.Row(int(link.To))
				row[from], row[moved[i]] = row[from]-link.Weight, row[moved[i]]+link.Weight
			}
		}
		clusters = moved
	}
	return clusters, nil
}

// likeliest returns the cluster with the highest sum of its log-likelihood and the logarithm of its prior. The own one wins a tie.
func likeliest(own int, likelihoods, priors []float32) int {
	// A prior under this is what rounding leaves of links that have gone.
	const none = 1e-6
	best, highest, prior := own, likelihoods[own], priors[own]
	for c, other := range priors {
		if other < none {
			continue
		}
		// A logarithm is at most its argument less 1, which spares nearly all of them.
		if gain := likelihoods[c] - highest; prior < none || (gain-1)*prior+other > 0 && float64(gain)+math.Log(float64(other/prior)) > 0 {
			best, highest, prior = c, likelihoods[c], other
		}
	}
	return best
}

// likelihoods returns the terms of each cluster's log-likelihood, x·direction + offset.
func (c clouds) likelihoods(m *linear.Multiplier) (directions matrix.Dense, offsets []float32) {
	whitened := m.ABt(c.means, c.within.Rows)
	return m.AB(whitened, c.within.Rows), linear.EuclideanBias(whitened)
}

// Relax refits the clouds by expectation maximisation, without regard to any graph.
func (d Discriminant) Relax(m *linear.Multiplier, clusters []int) ([]int, error) {
	const rounds = 10
	c, err := d.clouds(m, clusters)
	k := len(c.sizes)
	// shares has a row for each cluster, and a column for each point.
	var shares matrix.Dense
	for range rounds {
		if err != nil {
			return nil, err
		}
		directions, offsets := c.likelihoods(m)
		for j, size := range c.sizes {
			offsets[j] += float32(math.Log(float64(size)))
		}
		shares = m.Scores(directions, d.points, nil)
		sizes := linear.SoftmaxColumns(shares, offsets)
		means := m.AB(shares, d.points)
		for j, size := range sizes {
			if size < 1 {
				return clusters, nil
			}
			linear.Scale(means.Row(j), 1/float64(size))
		}
		c, err = d.cloudsAt(m, means, sizes)
	}
	relaxed, highest := make([]int, len(clusters)), make([]float32, len(clusters))
	for j := range k {
		for i, share := range shares.Row(j) {
			if share > highest[i] {
				relaxed[i], highest[i] = j, share
			}
		}
	}
	if renumber(relaxed) < k {
		return clusters, nil
	}
	return relaxed, nil
}

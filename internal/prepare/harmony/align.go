package harmony

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// alignInTurn shifts each batch onto those before it, and returns a mixture of them all.
func alignInTurn(ctx context.Context, m *linear.Multiplier, batches []*batch, seed uint64) (x mixture, err error) {
	aligned, covered := matrix.Dense{Cols: batches[0].points.Cols}, 0
	for i, b := range batches {
		if i > 0 {
			x.align(m, b)
		} else {
			b.shift = make([]float32, b.points.Cols)
		}
		aligned.Rows, aligned.Data = aligned.Rows+b.points.Rows, append(aligned.Data, b.shifted().Data...)
		// New clusters are worth their time once the points have grown by a half.
		if 2*aligned.Rows >= 3*covered || i == len(batches)-1 {
			if x, err = newMixture(ctx, m, aligned, seed); err != nil {
				return mixture{}, err
			}
			covered = aligned.Rows
		}
	}
	return x, ctx.Err()
}

// align finds the shift that brings a batch onto the clusters. The difference of the means is a good start if
// it has much the same classes, and no shift at all is one if it has not. So the first must be clearly better to win.
func (x mixture) align(m *linear.Multiplier, b *batch) {
	const clearly = 0.1
	difference := linear.Centre(matrix.Collect(b.points))
	for k, share := range x.shares {
		linear.AddScaled(difference, -share, x.centres.Row(k))
	}
	still := make([]float32, b.points.Cols)
	if x.slide(m, b, still)+clearly > x.slide(m, b, difference) {
		b.shift = still
	}
}

// slide makes shift the batch's, and improves it in place. It heeds the nearer half of the points, since the
// others may be of classes without a cluster. It returns the share of the points on both sides that then have counterparts.
func (x mixture) slide(m *linear.Multiplier, b *batch, shift []float32) (overlap float32) {
	const mostSteps, settled = 25, 0.002
	b.shift = shift
	for range mostSteps {
		if x.assign(m, b, nil, nearerHalf); b.recentre() < settled*x.temperature {
			break
		}
	}
	x.assign(m, b, nil, func([]float32) float32 { return x.reach })
	// A class may be so many times rarer on one side. To ask for equal shares would match each side's commonest class with the other's.
	const rarer = 10
	for k, share := range x.shares {
		own := b.masses[k] / float32(b.points.Rows)
		overlap += (min(share, rarer*own) + min(own, rarer*share)) / 2
	}
	return overlap
}

// shrinkShift takes from a batch's shift as much as chance could have given it, after James and Stein.
func (x mixture) shrinkShift(b *batch) {
	// Of many batches, some pass the mean of chance, so twice its standard deviation is added.
	chance := (float64(x.noise) + 2*math.Sqrt(2*float64(x.noise)*float64(x.temperature))) / float64(b.points.Rows)
	if square := linear.Dot(b.shift, b.shift); square > 0 {
		linear.Scale(b.shift, max(1-chance/square, 0))
	}
}

// adopt finds the effect of a new batch, and leaves the clusters where they are.
func (x mixture) adopt(m *linear.Multiplier, b *batch) {
	x.align(m, b)
	for range rounds {
		x.assign(m, b, nil, x.withinReach)
		b.recentre()
	}
	x.shrinkShift(b)
	for range rounds {
		x.assign(m, b, nil, x.withinReach)
		x.setOffsets([]*batch{b})
	}
}

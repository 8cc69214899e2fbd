package harmony

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// rounds is how often the shifts are refined, and then the offsets.
const rounds = 6

// harmonise refines the clusters and the effects of aligned batches together.
func (x *mixture) harmonise(ctx context.Context, m *linear.Multiplier, batches []*batch) error {
	total := 0
	for _, b := range batches {
		total += b.points.Rows
	}
	for round := range 2 * rounds {
		for _, b := range batches {
			if err := ctx.Err(); err != nil {
				return err
			}
			// The last round assigns the points as Apply will.
			var favours []float32
			if round < 2*rounds-1 {
				favours = x.diversity(b)
			}
			if x.assign(m, b, favours, x.withinReach); round < rounds {
				b.recentre()
			}
		}
		x.recentre(batches)
		if round == rounds-1 {
			x.settleShifts(batches, total)
		} else if round >= rounds {
			x.setOffsets(batches)
		}
	}
	return nil
}

// diversity favours the clusters that have less than their share of a batch. It is bounded, so a class that lies well apart stays so.
func (x mixture) diversity(b *batch) []float32 {
	if len(b.masses) != len(x.shares) {
		return nil
	}
	favours := make([]float32, len(x.shares))
	for k, share := range x.shares {
		favours[k] = float32(math.Log(float64((share*float32(b.points.Rows) + 1) / (b.masses[k] + 1))))
	}
	return favours
}

// recentre moves each centre to the mean of its points, and updates the shares.
func (x *mixture) recentre(batches []*batch) {
	var total float64
	for k := range x.shares {
		step, mass := make([]float32, x.centres.Cols), float32(0)
		for _, b := range batches {
			linear.AddScaled(step, 1, b.residuals.Row(k))
			mass += b.masses[k]
		}
		linear.Scale(step, 1/float64(max(mass, 1)))
		linear.AddScaled(x.centres.Row(k), 1, step)
		for _, b := range batches {
			linear.AddScaled(b.residuals.Row(k), -b.masses[k], step)
		}
		x.shares[k], total = mass, total+float64(mass)
	}
	linear.Scale(x.shares, 1/max(total, 1))
}

// settleShifts makes the shifts those from the average batch, so that the corrected points keep their mean.
func (x *mixture) settleShifts(batches []*batch, total int) {
	mean := make([]float32, x.centres.Cols)
	for _, b := range batches {
		linear.AddScaled(mean, float32(b.points.Rows)/float32(total), b.shift)
	}
	for k := range x.centres.Rows {
		linear.AddScaled(x.centres.Row(k), 1, mean)
	}
	for _, b := range batches {
		linear.AddScaled(b.shift, -1, mean)
		x.shrinkShift(b)
	}
}

// setOffsets gives each batch its mean residual in each cluster, shrunk as far as that is chance. Unshrunk,
// the offsets of many small batches would pull their points onto the centres, and so invent clusters.
func (x mixture) setOffsets(batches []*batch) {
	typical := x.typicalOffset(batches)
	for _, b := range batches {
		if b.offsets = (matrix.Dense{}); typical <= 0 {
			continue
		}
		b.offsets = matrix.Collect(b.residuals)
		for k, mass := range b.masses {
			linear.Scale(b.offsets.Row(k), 1/(float64(mass)+float64(x.noise)/typical+1))
		}
	}
}

// typicalOffset is the squared length of the median point's offset, less what chance would give it.
func (x mixture) typicalOffset(batches []*batch) float64 {
	type cell struct{ excess, mass float64 }
	var cells []cell
	var half float64
	for _, b := range batches {
		for k, mass := range b.masses {
			if mass, sum := float64(mass), b.residuals.Row(k); mass >= 2 {
				cells, half = append(cells, cell{(linear.Dot(sum, sum)/mass - float64(x.noise)) / mass, mass}), half+mass/2
			}
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.excess, b.excess) })
	for _, c := range cells {
		if half -= c.mass; half <= 0 {
			return c.excess
		}
	}
	return 0
}

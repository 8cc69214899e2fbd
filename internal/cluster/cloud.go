package cluster

import (
	"math"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// cloud is points moved to a mean of 0 and a mean squared length of 1. Distances
// come from inner products, which would otherwise cancel or overflow in float32.
type cloud struct {
	points  matrix.Dense
	squares []float32
	mean    []float64
	radius  float64
}

func newCloud(points matrix.Dense) (*cloud, error) {
	c := &cloud{mean: make([]float64, points.Cols)}
	for i := range points.Rows {
		for j, x := range points.Row(i) {
			c.mean[j] += float64(x)
		}
	}
	for j := range c.mean {
		c.mean[j] /= float64(points.Rows)
	}
	var squares float64
	for i := range points.Rows {
		for j, x := range points.Row(i) {
			d := float64(x) - c.mean[j]
			squares += d * d
		}
	}
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return nil, fault.Input.Errorf("cannot cluster values that are not finite")
	}
	c.radius = max(math.Sqrt(squares/float64(points.Rows)), math.SmallestNonzeroFloat32)
	c.points = matrix.New(points.Dims())
	c.enter(c.points, points)
	c.squares = linear.SquaredLengths(c.points)
	return c, nil
}

// enter writes points into dst in the cloud's coordinates.
func (c *cloud) enter(dst, points matrix.Dense) {
	shrink := 1 / c.radius
	for i := range points.Rows {
		moved := dst.Row(i)
		for j, x := range points.Row(i) {
			moved[j] = float32((float64(x) - c.mean[j]) * shrink)
		}
	}
}

// restore moves centres back to the original coordinates, in place.
func (c *cloud) restore(centres matrix.Dense) matrix.Dense {
	for i := range centres.Rows {
		centre := centres.Row(i)
		for j, x := range centre {
			centre[j] = float32(float64(x)*c.radius + c.mean[j])
		}
	}
	return centres
}

// Centred returns the points moved to a mean of 0 and a mean squared length of 1, and
// the factor by which that shrank their distances.
func Centred(points matrix.Dense) (centred matrix.Dense, radius float64, err error) {
	c, err := newCloud(points)
	if err != nil {
		return matrix.Dense{}, 0, err
	}
	return c.points, c.radius, nil
}

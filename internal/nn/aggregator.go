package nn

import (
	"math"

	"github.com/facetclust/facet/internal/tensor"
)

// Aggregator is GCFAgg's module: one post-norm Transformer encoder layer with one
// head, in which samples attend over other samples.
type Aggregator struct {
	Key, Value                 Linear
	query, out, expand, reduce Linear
	norm1, norm2               LayerNorm
	dropout                    float64
}

// Aggregator adds an aggregator of rows of the given width.
func (n *Network) Aggregator(name string, width, feedForward int, dropout float64) Aggregator {
	unbiased := func(part string, bound float64) Linear {
		return Linear{n.Variable(name+part+".weight", width, width, 0, bound), n.Variable(name+part+".bias", 1, width, 0, 0)}
	}
	// Xavier's bound, for query, key and value as one matrix.
	xavier := math.Sqrt(6 / float64(4*width))
	return Aggregator{
		query: unbiased(".query", xavier), Key: unbiased(".key", xavier), Value: unbiased(".value", xavier),
		out:    unbiased(".out", 1/math.Sqrt(float64(width))),
		expand: n.Linear(name+".ff.0", width, feedForward), reduce: n.Linear(name+".ff.1", feedForward, width),
		norm1: n.LayerNorm(name+".norm1", width), norm2: n.LayerNorm(name+".norm2", width),
		dropout: dropout,
	}
}

// Structure returns S: how much each row of z attends to each of the keys.
func (a Aggregator) Structure(z, keys *tensor.Tensor) *tensor.Tensor {
	return a.query.Apply(z).Mix(keys, true).Scale(1 / math.Sqrt(float64(z.Cols()))).Softmax().Dropout(a.dropout)
}

// Fuse returns F: each row of z, mixed with the values that it attends to.
func (a Aggregator) Fuse(z, structure, values *tensor.Tensor) *tensor.Tensor {
	y := a.norm1.Apply(z.Add(a.out.Apply(structure.Mix(values, false)).Dropout(a.dropout)))
	inner := a.expand.apply(y, true).Dropout(a.dropout)
	return a.norm2.Apply(y.Add(a.reduce.Apply(inner).Dropout(a.dropout)))
}

// Apply lets the rows of z attend over one another.
func (a Aggregator) Apply(z *tensor.Tensor) (fused, structure *tensor.Tensor) {
	structure = a.Structure(z, a.Key.Apply(z))
	return a.Fuse(z, structure, a.Value.Apply(z)), structure
}

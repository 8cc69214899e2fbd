package auto

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

const encoderName = "encoder"

// network has an encoder for each view. Its batches hold a tensor for each view, and
// then one with a column for each view, which is 1 where the sample has it.
type network struct {
	*settings
	engine   *tensor.Engine
	encoders []nn.MLP
}

func (s *settings) newNetwork(net *nn.Network, widths []int) network {
	n := network{settings: s, engine: net.Engine()}
	for v, width := range widths {
		layers := slices.Concat([]int{width}, s.Hidden, []int{s.Latent})
		n.encoders = append(n.encoders, net.MLP(fmt.Sprint(encoderName, v), layers, nn.Activation{BatchNorm: true}))
	}
	return n
}

// batchOrder returns the matrices that a batch is drawn from.
func batchOrder(views []view) []matrix.Source {
	var sources []matrix.Source
	presence := matrix.New(views[0].Rows, len(views))
	for v, view := range views {
		sources = append(sources, view.Dense)
		for i, present := range view.present {
			if present {
				presence.Row(i)[v] = 1
			}
		}
	}
	return append(sources, presence)
}

// tables puts views on the device.
func (n network) tables(views []view) (tables []*tensor.Table) {
	for _, source := range batchOrder(views) {
		tables = append(tables, n.engine.NewTable(source))
	}
	return tables
}

// presence returns the column that is 1 where a sample of the batch has view v.
func presence(batch []*tensor.Tensor, v int) *tensor.Tensor {
	all := batch[len(batch)-1]
	return all.Block(0, v, all.Rows(), 1)
}

// encode returns each view's unit codes, and the mean direction of those that are present.
func (n network) encode(batch []*tensor.Tensor) (codes []*tensor.Tensor, fused *tensor.Tensor) {
	for v, encoder := range n.encoders {
		codes = append(codes, encoder.Apply(batch[v]).UnitRows())
	}
	return codes, nn.SumOver(len(codes), func(v int) *tensor.Tensor { return codes[v].Mul(presence(batch, v)) }).UnitRows()
}

// objective takes a batch whose second half holds a neighbour of each sample in the first.
func (n network) objective(batch []*tensor.Tensor) (total nn.Loss) {
	codes, fused := n.encode(batch)
	pairs := fused.Rows() / 2
	half := func(t *tensor.Tensor, side int) *tensor.Tensor { return t.Block(side*pairs, 0, pairs, t.Cols()) }
	partners := [2]*tensor.Tensor{half(fused, 1), half(fused, 0)}
	// pull returns each row's loss for picking its partner among the other half's fused codes.
	pull := func(t *tensor.Tensor) *tensor.Tensor {
		return tensor.Stack(loss.InfoNCE(half(t, 0), partners[0], n.Temperature), loss.InfoNCE(half(t, 1), partners[1], n.Temperature))
	}
	total.Add("fused", n.Fused, func() *tensor.Tensor { return pull(fused).Mean() })
	total.Add("view", n.View/float64(len(codes)), func() *tensor.Tensor {
		return nn.SumOver(len(codes), func(v int) *tensor.Tensor { return pull(codes[v]).Mul(presence(batch, v)).Mean() })
	})
	return total
}

// Package autoencoder holds what the methods for any number of views share: a plain
// autoencoder for each view, and the settings that go with it.
package autoencoder

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// Settings is embedded in each family's own.
type Settings struct {
	PretrainEpochs int     `set:"pretrain-epochs" min:"0" help:"epochs that train the autoencoders alone"`
	Rate           float64 `set:"learning-rate" above:"0" help:"Adam's learning rate"`
	BatchSize      int     `set:"batch-size" min:"2" max:"4096" help:"rows in a batch"`
	Hidden         []int   `set:"hidden" min:"1" max:"16384" help:"widths of an encoder's hidden layers; a decoder mirrors them"`
	Latent         int     `set:"latent" min:"1" max:"4096" help:"width of a view's code z"`
	Feature        int     `set:"feature" min:"1" max:"4096" help:"width of the features h that are contrasted"`
}

// Defaults returns the values that the papers have in common.
func Defaults() Settings {
	return Settings{PretrainEpochs: 200, Rate: 3e-4, BatchSize: 256, Hidden: []int{500, 500, 2000}, Latent: 512, Feature: 128}
}

func (s Settings) encoderWidths(view int) []int {
	return slices.Concat([]int{view}, s.Hidden, []int{s.Latent})
}

// Encoders has an encoder for each view.
type Encoders []nn.MLP

// NewEncoders adds encoders, named encoder0 and so on, for views of the given widths.
func NewEncoders(net *nn.Network, s Settings, widths []int) Encoders {
	encoders := make(Encoders, len(widths))
	for v, width := range widths {
		encoders[v] = net.MLP(fmt.Sprint("encoder", v), s.encoderWidths(width), nn.Activation{})
	}
	return encoders
}

// Codes returns each view's code z.
func (e Encoders) Codes(xs []*tensor.Tensor) []*tensor.Tensor {
	zs := make([]*tensor.Tensor, len(e))
	for v, encoder := range e {
		zs[v] = encoder.Apply(xs[v])
	}
	return zs
}

// Decoders has a decoder for each view.
type Decoders []nn.MLP

// NewDecoders adds the mirror images of NewEncoders' encoders.
func NewDecoders(net *nn.Network, s Settings, widths []int) Decoders {
	decoders := make(Decoders, len(widths))
	for v, width := range widths {
		decoders[v] = net.MLP(fmt.Sprint("decoder", v), nn.Mirror(s.encoderWidths(width)), nn.Activation{})
	}
	return decoders
}

// Reconstruction starts a loss with the error of rebuilding each view from its code.
func (d Decoders) Reconstruction(weight float64, xs, zs []*tensor.Tensor) (total nn.Loss) {
	total.Add("reconstruction", weight, func() *tensor.Tensor {
		return nn.SumOver(len(d), func(v int) *tensor.Tensor { return loss.MSE(d[v].Apply(zs[v]), xs[v]) })
	})
	return total
}

// Each applies a head that the views share to each view's tensor.
func Each(views []*tensor.Tensor, head func(*tensor.Tensor) *tensor.Tensor) []*tensor.Tensor {
	results := make([]*tensor.Tensor, len(views))
	for v, view := range views {
		results[v] = head(view)
	}
	return results
}

// Sum adds the views' tensors.
func Sum(views []*tensor.Tensor) *tensor.Tensor {
	return nn.SumOver(len(views), func(v int) *tensor.Tensor { return views[v] })
}

// Mean averages the views' tensors.
func Mean(views []*tensor.Tensor) *tensor.Tensor { return Sum(views).Scale(1 / float64(len(views))) }

// SumOverPairs sums a term over every two views, the earlier one first.
func SumOverPairs[View any](views []View, term func(a, b View) *tensor.Tensor) *tensor.Tensor {
	return nn.SumOver(len(views)-1, func(v int) *tensor.Tensor {
		later := views[v+1:]
		return nn.SumOver(len(later), func(w int) *tensor.Tensor { return term(views[v], later[w]) })
	})
}

package dsimvc

import (
	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/prepare"
)

// baseSettings is all that DSIMVC has.
type baseSettings struct {
	Epochs int `set:"epochs" min:"0" help:"iterations of the main stage, each on one complete and one imputed batch"`
	autoencoder.Settings
	ClusterNegatives loss.Negatives `set:"cluster-negatives" choices:"own,other,both" help:"the side whose columns are a column's negatives; the authors' code has its own"`

	NeighbourPretrainEpochs int  `set:"neighbour-pretrain-epochs" min:"0" help:"epochs of reconstruction for the network that finds neighbours"`
	NeighbourContrastEpochs int  `set:"neighbour-contrast-epochs" min:"0" help:"epochs of contrast for that network"`
	Neighbours              int  `set:"neighbours" min:"1" max:"100" help:"neighbours, by a sample's first view, that a missing view is the mean of"`
	Reimpute                bool `set:"reimpute" help:"find the neighbours again after each iteration"`

	LearnTrust  bool    `set:"learn-trust" help:"train the network that weighs imputed samples, through a virtual step"`
	TrustHidden int     `set:"trust-hidden" min:"1" max:"16384" help:"width of that network's hidden layer"`
	TrustRate   float64 `set:"trust-learning-rate" above:"0" help:"Adam's learning rate for that network"`
	VirtualRate float64 `set:"virtual-learning-rate" above:"0" help:"size of the virtual step"`
}

// consensusSettings is what DSIMVC++ adds.
type consensusSettings struct {
	FeedForward int     `set:"feed-forward" min:"1" max:"16384" help:"width of the aggregator's hidden layer"`
	Dropout     float64 `set:"dropout" min:"0" max:"0.9" help:"dropout rate in the aggregator"`
	Structure   bool    `set:"structure" help:"multiply the repulsion between two samples by 1 − S"`
}

type plusSettings struct {
	baseSettings
	consensusSettings
}

// splitSettings returns the parts of a job's settings. The second is nil for DSIMVC.
func splitSettings(settings any) (*baseSettings, *consensusSettings) {
	if s, ok := settings.(*plusSettings); ok {
		return &s.baseSettings, &s.consensusSettings
	}
	return settings.(*baseSettings), nil
}

// schedule holds the lengths of the stages that presets change.
type schedule struct{ pretrain, neighbourContrast, iterations int }

type tuning struct{ base, plus schedule }

var defaults = tuning{schedule{100, 30, 100}, schedule{100, 30, 100}}

var presets = method.Presets[tuning]{
	{Preset: method.Preset{Name: "mnist-usps"}, Values: tuning{schedule{100, 80, 200}, schedule{100, 80, 200}}},
	{Preset: method.Preset{Name: "fashion"}, Values: tuning{schedule{200, 100, 300}, schedule{100, 80, 200}}},
	{Preset: method.Preset{Name: "ccv", Scaling: prepare.None}, Values: tuning{schedule{100, 30, 300}, schedule{100, 30, 300}}},
}

func (m variant) Settings(preset string, _ bool) any {
	tuned := presets.Find(preset, defaults)
	if m == DSIMVC {
		s := tuned.base.settings()
		return &s
	}
	return &plusSettings{tuned.plus.settings(), consensusSettings{FeedForward: 256, Dropout: 0.1, Structure: true}}
}

func (c schedule) settings() baseSettings {
	s := baseSettings{
		Epochs: c.iterations, Settings: autoencoder.Defaults(), ClusterNegatives: loss.OwnSide,
		NeighbourPretrainEpochs: 200, NeighbourContrastEpochs: c.neighbourContrast, Neighbours: 3,
		LearnTrust: true, TrustHidden: 100, TrustRate: 4e-4, VirtualRate: 1e-3,
	}
	s.PretrainEpochs = c.pretrain
	return s
}

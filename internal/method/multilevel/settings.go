package multilevel

import (
	"fmt"

	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/method/paper"
	"github.com/facetclust/facet/internal/prepare"
)

type settings struct {
	Epochs        int `set:"epochs" min:"0" help:"epochs of the contrast stage"`
	EnhanceEpochs int `set:"enhance-epochs" min:"0" help:"steps that pull the assignments towards k-means on the features"`
	autoencoder.Settings
	Restarts int `set:"restarts" min:"1" max:"10000" help:"restarts of the enhance stage's k-means"`

	Variance           float64 `set:"variance" min:"0" help:"weight μ1 of the spread of the codes, in pretraining"`
	ViewLabel          float64 `set:"view-label" min:"0" help:"weight μ2 of telling which view a code came from"`
	Reconstruction     float64 `set:"reconstruction" min:"0" help:"weight of reconstruction in the contrast stage; the MCMVC paper has none"`
	Instance           float64 `set:"instance" min:"0" help:"weight of the contrast between two views' features"`
	Cluster            float64 `set:"cluster" min:"0" help:"weight of the contrast between two views' assignments"`
	FeatureTemperature float64 `set:"feature-temperature" above:"0" help:"τ of the contrast between features"`
	ClusterTemperature float64 `set:"cluster-temperature" above:"0" help:"τ of the contrast between assignments"`
	EnhanceLoss        string  `set:"enhance-loss" choices:"double-softmax,log" help:"MFLVC's code applies softmax to q again; the paper has −log q"`
}

// schedule holds the values in which MFLVC's own paper may differ from the others'.
type schedule struct {
	rate, temperature float64
	epochs            int
}

type tuning struct {
	variance, viewLabel float64
	others, mflvc       schedule
}

var (
	usual    = schedule{3e-4, 0.5, 50}
	defaults = tuning{0.02, 0.03, usual, usual}
)

var presets = method.Presets[tuning]{
	{Preset: unscaled("mnist-usps"), Values: tuning{0.1, 0.1, schedule{3e-4, 1, 50}, usual}},
	{Preset: unscaled("bdgp"), Values: tuning{0.0001, 0.03, schedule{3e-4, 1, 10}, schedule{3e-4, 0.5, 10}}},
	{
		Preset: method.Preset{
			Name: "ccv", Views: []string{"STIP", "SIFT", "MFCC"},
			Scaling: prepare.None, ScalingOf: map[string]string{"1": prepare.MinMax},
		},
		Values: tuning{0.001, 0.2, schedule{5e-4, 0.5, 50}, usual},
	},
	{Preset: unscaled("fashion"), Values: tuning{0.1, 0.4, schedule{1e-4, 0.5, 100}, schedule{3e-4, 0.5, 100}}},
	{Preset: caltech(2), Values: tuning{0.2, 0.02, schedule{3e-4, 0.5, 70}, usual}},
	{Preset: caltech(3), Values: tuning{0.01, 0.2, schedule{3e-4, 0.5, 80}, usual}},
	{Preset: caltech(4), Values: tuning{0.1, 0.4, schedule{3e-4, 0.5, 70}, usual}},
	{Preset: caltech(5), Values: tuning{0.02, 0.03, usual, usual}},
}

func unscaled(name string) method.Preset { return method.Preset{Name: name, Scaling: prepare.None} }

func caltech(views int) method.Preset {
	return method.Preset{Name: fmt.Sprintf("caltech-%dv", views), Views: paper.CaltechViews(views), Scaling: prepare.MinMax}
}

func (m variant) Settings(preset string, _ bool) any {
	s := &settings{
		Settings: autoencoder.Defaults(), Restarts: 100,
		Reconstruction: 1, Instance: 1, Cluster: 1, ClusterTemperature: 1, EnhanceLoss: "double-softmax",
	}
	tuned := presets.Find(preset, defaults)
	chosen := tuned.others
	if m == MFLVC {
		chosen = tuned.mflvc
	}
	s.Rate, s.FeatureTemperature, s.Epochs = chosen.rate, chosen.temperature, chosen.epochs
	if m.variance {
		s.Variance = tuned.variance
	}
	if m.viewLabel {
		s.ViewLabel = tuned.viewLabel
	}
	if m.enhance {
		s.EnhanceEpochs = 50
	}
	return s
}

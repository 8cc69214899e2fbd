// Package covariate sets what else is known of the samples against their clusters.
package covariate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/stats"
)

// The names of the tests.
const (
	KruskalWallis = "Kruskal-Wallis"
	ChiSquared    = "chi-squared"
	Permutation   = "chi-squared by permutation"
	Fisher        = "Fisher's exact"
	LogRank       = "log-rank"
)

// Test is the outcome for one covariate, or for survival, as run.json holds it.
type Test struct {
	Name string `json:"name"`
	Test string `json:"test"`
	// Samples counts those that have a value.
	Samples   int     `json:"samples"`
	Statistic float64 `json:"statistic"`
	Freedom   int     `json:"df"`
	P         float64 `json:"p"`
	// AdjustedP allows for the number of tests.
	AdjustedP float64 `json:"adjusted_p"`
	// Effect runs from 0 to 1, and Measure names it. Survival has neither.
	Effect  *float64 `json:"effect,omitempty"`
	Measure string   `json:"effect_measure,omitempty"`
}

func newTest(name, test string, samples int, outcome stats.Test) *Test {
	return &Test{Name: name, Test: test, Samples: samples, Statistic: outcome.Statistic, Freedom: outcome.Freedom, P: outcome.P}
}

// Untested is a covariate for which no test fits.
type Untested struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Findings is how the covariates and survival go with the clusters.
type Findings struct {
	// Columns holds the covariates that were tested, in the order of their file.
	Columns  []Column
	Untested []Untested
	// Survival is nil if there is none.
	Survival *Survival
}

// Compare tests the data's covariates and survival against k clusters.
func Compare(ctx context.Context, data *dataset.Data, clusters []int, k int) (Findings, error) {
	var f Findings
	for _, covariate := range data.Covariates {
		if err := ctx.Err(); err != nil {
			return Findings{}, err
		}
		c, obstacle := Read(covariate)
		if obstacle == "" {
			// The seed is fixed, so that a p-value depends on its own column alone.
			c.test(clusters, k, rand.New(rand.NewPCG(0, 0)))
		}
		if c.Test == nil {
			f.Untested = append(f.Untested, Untested{c.Name, cmp.Or(obstacle, "only one cluster has values")})
		} else {
			f.Columns = append(f.Columns, c)
		}
	}
	if data.Survival != nil {
		if f.Survival = compareSurvival(data.Survival, clusters, k); f.Survival.Test == nil {
			f.Untested = append(f.Untested, Untested{survivalName, "no event took place while two clusters were followed"})
		}
	}
	tests := f.Tests()
	p := make([]float64, len(tests))
	for i, test := range tests {
		p[i] = test.P
	}
	for i, adjusted := range stats.AdjustP(p) {
		tests[i].AdjustedP = adjusted
	}
	return f, nil
}

// Tests lists every test, the one of survival last.
func (f Findings) Tests() (tests []*Test) {
	for _, c := range f.Columns {
		tests = append(tests, c.Test)
	}
	if f.Survival != nil && f.Survival.Test != nil {
		tests = append(tests, f.Survival.Test)
	}
	return tests
}

// Significant is the adjusted p-value under which a covariate is said to go with the clusters.
const Significant = 0.05

// Ranked returns the tests with the lowest p-value first.
func Ranked(tests []*Test) []*Test {
	return slices.SortedStableFunc(slices.Values(tests), func(s, t *Test) int { return cmp.Compare(s.P, t.P) })
}

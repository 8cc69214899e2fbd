package covariate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/stats"
)

const (
	// Up to fewLevels different whole numbers that repeat are categories: a site or a grade as likely as a count.
	fewLevels = 10
	// maxLevels bounds a table, which has a cell for each category and cluster.
	maxLevels = 1000
)

// Column is a covariate as numbers or as categories.
type Column struct {
	Name string
	Test *Test
	// Numbers is NaN where a value is unknown. It is nil for categories.
	Numbers []float64
	// Levels names the categories, in order. Of has a place in it for each sample, or -1.
	Levels []string
	Of     []int
	// Counts has the samples of each category in each cluster, and Spreads the numbers of each cluster.
	Counts  [][]int
	Spreads []Spread
}

// Spread describes some numbers. The quartiles are NaN if there are none.
type Spread struct {
	Samples              int
	Lower, Median, Upper float64
}

// Read decides whether a covariate is numbers or categories. If it is neither, obstacle says why.
func Read(covariate dataset.Covariate) (c Column, obstacle string) {
	known := slices.DeleteFunc(slices.Clone(covariate.Values), func(value string) bool { return value == "" })
	levels := slices.Compact(slices.Sorted(slices.Values(known)))
	words := slices.DeleteFunc(slices.Clone(levels), func(level string) bool { return !math.IsNaN(number(level)) })
	whole := !slices.ContainsFunc(levels, func(level string) bool { return number(level) != math.Round(number(level)) })
	repeat := 2*len(levels) <= len(known)
	c.Name = covariate.Name
	switch {
	case len(levels) == 0:
		return c, "no sample has a value"
	case len(levels) == 1:
		return c, "it has only one value"
	case len(words) == 0 && len(levels) > 2 && (!whole || !repeat || len(levels) > fewLevels):
		for _, value := range covariate.Values {
			c.Numbers = append(c.Numbers, number(value))
		}
		return c, ""
	case len(levels)-len(words) > max(fewLevels, len(words)):
		return c, fmt.Sprintf("%.40q is not a number, as most of its values are; correct it, or give it to --na", words[0])
	case !repeat && len(levels) > 2:
		return c, "its words hardly repeat"
	case len(levels) > maxLevels:
		return c, fmt.Sprintf("it has over %d categories", maxLevels)
	}
	return Categories(covariate.Name, covariate.Values), ""
}

// Categories takes each different value but "" for a category.
func Categories(name string, values []string) Column {
	c := Column{Name: name, Levels: slices.Compact(slices.Sorted(slices.Values(values))), Of: make([]int, len(values))}
	c.Levels = slices.DeleteFunc(c.Levels, func(level string) bool { return level == "" })
	Sort(c.Levels)
	places := map[string]int{"": -1}
	for i, level := range c.Levels {
		places[level] = i
	}
	for i, value := range values {
		c.Of[i] = places[value]
	}
	return c
}

// Sort orders names as a reader would: numbers by their values, and then words whatever their case, with B2 before B10.
func Sort(names []string) {
	words := collate.New(language.English, collate.Numeric)
	value := func(name string) float64 {
		if x := number(name); !math.IsNaN(x) {
			return x
		}
		return math.Inf(1)
	}
	slices.SortFunc(names, func(m, n string) int {
		return cmp.Or(cmp.Compare(value(m), value(n)), words.CompareString(m, n), cmp.Compare(m, n))
	})
}

// number is NaN for anything but a finite number.
func number(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
		return x
	}
	return math.NaN()
}

// test leaves Test nil if the samples that have a value are all in one cluster.
func (c *Column) test(clusters []int, k int, random *rand.Rand) {
	if c.Numbers != nil {
		c.testNumbers(clusters, k)
		return
	}
	samples := c.Count(clusters, k)
	table, ok := stats.NewTable(c.Counts)
	if !ok {
		return
	}
	if exact, ok := table.Fisher(); ok {
		c.Test = newTest(c.Name, Fisher, samples, exact)
	} else if table.Sparse() {
		c.Test = newTest(c.Name, Permutation, samples, table.Permuted(random))
	} else {
		c.Test = newTest(c.Name, ChiSquared, samples, table.ChiSquared())
	}
	c.Test.Effect, c.Test.Measure = new(table.CramersV()), "Cramér's V"
}

// Count fills Counts, and returns their sum.
func (c *Column) Count(clusters []int, k int) (samples int) {
	c.Counts = make([][]int, len(c.Levels))
	for level := range c.Counts {
		c.Counts[level] = make([]int, k)
	}
	for i, level := range c.Of {
		if level >= 0 {
			c.Counts[level][clusters[i]]++
			samples++
		}
	}
	return samples
}

func (c *Column) testNumbers(clusters []int, k int) {
	var values []float64
	var groups []int
	byCluster := make([][]float64, k)
	for i, x := range c.Numbers {
		if !math.IsNaN(x) {
			values, groups = append(values, x), append(groups, clusters[i])
			byCluster[clusters[i]] = append(byCluster[clusters[i]], x)
		}
	}
	for _, own := range byCluster {
		s := Spread{len(own), math.NaN(), math.NaN(), math.NaN()}
		if slices.Sort(own); len(own) > 0 {
			s.Lower, s.Median, s.Upper = stats.Quantile(own, 0.25), stats.Quantile(own, 0.5), stats.Quantile(own, 0.75)
		}
		c.Spreads = append(c.Spreads, s)
	}
	if outcome, ok := stats.KruskalWallis(values, groups); ok {
		c.Test = newTest(c.Name, KruskalWallis, len(values), outcome)
		// The root is on the scale of a correlation, as Cramér's V is.
		c.Test.Effect, c.Test.Measure = new(math.Sqrt(stats.EtaSquared(outcome, len(values)))), "η"
	}
}

package stats

import (
	"math"
	"slices"
)

// Table counts samples by two categories. It has no empty row or column.
type Table struct {
	counts        [][]int
	rows, columns []int
	total         int
}

// NewTable takes the counts less their empty rows and columns. ok is false if fewer than two of either are left.
func NewTable(counts [][]int) (t Table, ok bool) {
	counts = transposed(withoutEmptyRows(transposed(withoutEmptyRows(counts))))
	if len(counts) < 2 || len(counts[0]) < 2 {
		return Table{}, false
	}
	t = Table{counts: counts, rows: make([]int, len(counts)), columns: make([]int, len(counts[0]))}
	for i, row := range counts {
		for j, count := range row {
			t.rows[i] += count
			t.columns[j] += count
			t.total += count
		}
	}
	return t, true
}

func withoutEmptyRows(counts [][]int) [][]int {
	return slices.DeleteFunc(slices.Clone(counts), func(row []int) bool { return slices.Max(row) == 0 })
}

func transposed(counts [][]int) [][]int {
	if len(counts) == 0 {
		return nil
	}
	turned := make([][]int, len(counts[0]))
	for _, row := range counts {
		for j, count := range row {
			turned[j] = append(turned[j], count)
		}
	}
	return turned
}

func (t Table) expected(i, j int) float64 {
	return float64(t.rows[i]) * float64(t.columns[j]) / float64(t.total)
}

// pearson returns the chi-squared statistic of counts that have the table's margins.
func (t Table) pearson(counts [][]int) (statistic float64) {
	for i, row := range counts {
		for j, count := range row {
			gap := float64(count) - t.expected(i, j)
			statistic += gap * gap / t.expected(i, j)
		}
	}
	return statistic
}

// ChiSquared is Pearson's test of independence, without a correction for continuity.
func (t Table) ChiSquared() Test {
	return chiSquaredTest(t.pearson(t.counts), (len(t.rows)-1)*(len(t.columns)-1))
}

// Sparse reports whether the counts are too low for the p-value of ChiSquared. This is Cochran's
// rule: no cell may expect less than 1, and at most a fifth of them less than 5.
func (t Table) Sparse() bool {
	low := 0
	for i := range t.rows {
		for j := range t.columns {
			if t.expected(i, j) < 1 {
				return true
			} else if t.expected(i, j) < 5 {
				low++
			}
		}
	}
	return 5*low > len(t.rows)*len(t.columns)
}

// CramersV runs from 0 for independence to 1 where one category decides the other. It has
// Bergsma's correction, without which many categories would look related by chance.
func (t Table) CramersV() float64 {
	test, n := t.ChiSquared(), float64(t.total)
	fewer := float64(min(len(t.rows), len(t.columns)) - 1)
	excess := test.Statistic/n - float64(test.Freedom)/(n-1)
	if excess < 1e-12 {
		return 0
	}
	return min(math.Sqrt(excess/(fewer-fewer*fewer/(n-1))), 1)
}

package metrics

import (
	"math"
	"slices"
)

func (t table) entropy(sizes []int) (entropy float64) {
	for _, size := range sizes {
		entropy += t.information(size, size, size)
	}
	return entropy
}

func (t table) mutualInformation() (sum float64) {
	for _, cell := range t.cells {
		sum += t.information(cell.Count, t.clusterSizes[cell.From], t.classSizes[cell.To])
	}
	return max(sum, 0)
}

// information is one cell's part of the mutual information, for groups of sizes a and b.
func (t table) information(shared, a, b int) float64 {
	n := float64(t.samples)
	return float64(shared) / n * math.Log(n*float64(shared)/(float64(a)*float64(b)))
}

// expectedMutualInformation is the mean over all labellings with the same group
// sizes, under which a cell's count is hypergeometric. Groups of equal size
// contribute equally, so each size is worked out once.
func (t table) expectedMutualInformation() (sum float64) {
	classSizes, classRepeats := distinct(t.classSizes)
	clusterSizes, clusterRepeats := distinct(t.clusterSizes)
	for i, a := range clusterSizes {
		for j, b := range classSizes {
			sum += float64(clusterRepeats[i]) * float64(classRepeats[j]) * t.expectedInformation(a, b)
		}
	}
	return sum
}

func (t table) expectedInformation(a, b int) (sum float64) {
	n := t.samples
	logAll := logChoose(n, b)
	for shared := max(1, a+b-n); shared <= min(a, b); shared++ {
		chance := math.Exp(logChoose(a, shared) + logChoose(n-a, b-shared) - logAll)
		if chance == 0 && float64(shared)*float64(n) > float64(a)*float64(b) {
			break // Past the mean, the chance only falls.
		}
		sum += chance * t.information(shared, a, b)
	}
	return sum
}

// distinct returns the different values in order, and how often each occurs.
func distinct(values []int) (sorted, repeats []int) {
	sorted = slices.Sorted(slices.Values(values))
	_, repeats = number(sorted)
	return slices.Compact(sorted), repeats
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n) + 1)
	return value
}

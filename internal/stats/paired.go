package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// exactPairs is the most pairs for which SignedRank counts the outcomes.
const exactPairs = 50

// SignedRank is Wilcoxon's two-sided test of whether the differences within pairs tend to one sign. It
// leaves out the zeros. The p-value is exact for up to 50 others, tied or not, and is otherwise
// that of the normal approximation. The statistic is the smaller of the two signs' sums of ranks.
func SignedRank(differences []float64) Test {
	differences = slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	sizes := make([]float64, len(differences))
	for i, d := range differences {
		sizes[i] = math.Abs(d)
	}
	ranks := Ranks(sizes)
	var positive, total, squares float64
	for i, rank := range ranks {
		total, squares = total+rank, squares+rank*rank
		if differences[i] > 0 {
			positive += rank
		}
	}
	smaller := min(positive, total-positive)
	if len(ranks) > exactPairs {
		return Test{Statistic: smaller, P: 2 * distuv.Normal{Mu: total / 2, Sigma: math.Sqrt(squares) / 2}.CDF(smaller)}
	}
	return Test{Statistic: smaller, P: min(2*chanceOfSumUpTo(smaller, ranks), 1)}
}

// chanceOfSumUpTo returns the chance that a sum which takes each rank on the toss of a coin is at most limit.
func chanceOfSumUpTo(limit float64, ranks []float64) (chance float64) {
	// Ties give halves, so sums are counted in those.
	ways := make([]float64, int(2*limit)+1)
	ways[0] = 1
	for _, rank := range ranks {
		for sum, step := len(ways)-1, int(2*rank); sum >= step; sum-- {
			ways[sum] += ways[sum-step]
		}
	}
	for _, count := range ways {
		chance += count
	}
	return math.Ldexp(chance, -len(ranks))
}

// Holm returns the p-values as Holm adjusts them, to bound the chance of even one false finding among them.
func Holm(p []float64) []float64 {
	adjusted, most := make([]float64, len(p)), 0.0
	for rank, i := range order(p) {
		most = max(most, min(p[i]*float64(len(p)-rank), 1))
		adjusted[i] = most
	}
	return adjusted
}

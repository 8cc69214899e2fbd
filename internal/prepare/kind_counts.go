package prepare

import (
	"math"

	"github.com/facetclust/facet/internal/matrix"
)

// The shares of zeros above which counts are like a histogram, and like the words of a text.
const (
	sparseZeros = 0.6
	wordZeros   = 0.9
)

// counts get unit rows, which take out each sample's total. Z-scores would blow up their rare columns.
var counts = kind{
	admit: func(l *learner) { l.refuse(func(x float32) bool { return x >= 0 }, "counts cannot be negative") },
	weigh: func(l *learner, _ Balancing) {
		switch s := l.summarise(); {
		case s.zeros() > wordZeros:
			l.add(Sqrt, matrix.Dense{})
			l.add(IDF, documentFrequencies(s))
		case s.zeros() <= sparseZeros:
			// Without a root, the few largest columns of dense counts would decide everything.
			l.add(Sqrt, matrix.Dense{})
		}
		l.add(UnitRows, matrix.Dense{})
		l.centre()
	},
}

// documentFrequencies returns divisors that weigh a column more, the fewer samples have it.
func documentFrequencies(s *summary) matrix.Dense {
	divisors := matrix.New(1, len(s.nonZeros))
	for j, count := range s.nonZeros {
		divisors.Data[j] = float32(1 / (1 + math.Log((1+s.rows)/(1+count))))
	}
	return divisors
}

package prepare

import "github.com/facetclust/facet/internal/matrix"

// measurements get z-scores, since each column has its own unit. A square root first evens out long tails.
var measurements = kind{
	whitens: true,
	weigh: func(l *learner, b Balancing) {
		if b.Roots && !l.summarise().negative {
			l.add(Sqrt, matrix.Dense{})
		}
		l.add(Standardise, l.summarise().scores())
	},
}

package prepare

// Embedding is the name of the kind.
const Embedding Kind = "embedding"

// embedding is only moved, turned and stretched as a whole, so that the distances within its leading components keep their ratios.
var embedding = kind{
	name:         Embedding,
	keepsLengths: true,
	weigh:        (*learner).centre,
	reduce: func(l *learner, _ Reduction) {
		if l.hardlyHasZeros() {
			l.treatBlanksAsAbsent()
		}
		if l.profile().gaps > 0 {
			l.learnFilling(Fill, l.view.WithGaps())
		}
		// Far from the origin, the projection's float32 would lose the differences.
		l.centre()
	},
}

package prepare

// embedding is only moved, turned and stretched as a whole, so that the distances within its leading components keep their ratios.
var embedding = kind{
	keepsLengths: true,
	weigh:        func(l *learner, _ Balancing) { l.centre() },
}

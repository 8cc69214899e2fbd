package prepare

// binary values are only centred, so that every difference counts alike. Z-scores would let the rarest columns decide.
var binary = kind{
	admit: func(l *learner) { l.refuse(isFlag, "binary values must be 0 or 1") },
	weigh: func(l *learner, _ Balancing) { l.centre() },
}

func isFlag(x float32) bool { return x == 0 || x == 1 }

package dataset

// Covariate is something known of the samples that is set against the clusters, and never affects them.
type Covariate struct {
	Name string
	// Values has a word or a number for each sample, and "" where it is unknown.
	Values []string
}

// Survival says how long each sample was followed, and whether that ended in the event.
type Survival struct {
	// Time and Event name the two columns.
	Time, Event string
	// Times is NaN for a sample whose time or event is unknown.
	Times []float64
	// Events is false for a sample that was censored.
	Events []bool
}

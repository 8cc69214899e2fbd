package nn

// Progress says how far a stage of training has come.
type Progress struct {
	Stage string
	// Epoch counts the epochs that are finished, of Epochs.
	Epoch, Epochs int
	// Terms holds the epoch's mean of each loss term, before weighting. It is
	// valid until the next call.
	Terms []TermValue
}

// TermValue is the value of one named term of a loss.
type TermValue struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

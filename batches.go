package facet

// Mixing says how well the batches mix, from 0 to 1. It is how often a sample's nearest neighbours in its own
// cluster are of another batch, over how often they would be if the batches of that cluster were shuffled.
type Mixing struct {
	// Before is measured on the views as they were given, and After once the batch effects are removed.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

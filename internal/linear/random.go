package linear

import "math/rand/v2"

// NewRandom returns the generator that each stage of a fit starts from, so that no
// stage's choices depend on how many an earlier one made.
func NewRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x6661636574)) }

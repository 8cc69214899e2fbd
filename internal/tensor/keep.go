package tensor

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// Kept is a matrix that training changes, on the device or off it. A checkpoint
// holds all of an engine's, so their names are part of its format.
type Kept struct {
	Name       string
	Rows, Cols int
	Get, Set   func(values []float32)
}

// Kept lists what the engine was asked to keep, oldest first.
func (e *Engine) Kept() []Kept { return e.kept }

// Keep names the variable, and adds it to what a checkpoint holds.
func (v *Variable) Keep(name string) {
	v.name = v.engine.keep(Kept{name, v.Rows, v.Cols, v.Get, v.Set})
}

// Name returns the name that the variable is kept under.
func (v *Variable) Name() string { return v.name }

// KeepDense adds m to what a checkpoint holds. Resuming overwrites its values in place.
func (e *Engine) KeepDense(name string, m matrix.Dense) {
	e.keep(Kept{name, m.Rows, m.Cols, func(dst []float32) { copy(dst, m.Data) }, func(src []float32) { copy(m.Data, src) }})
}

// keep returns the name, which gets a number if it is taken, as by an earlier network.
func (e *Engine) keep(k Kept) string {
	name := k.Name
	for n := 2; slices.ContainsFunc(e.kept, func(other Kept) bool { return other.Name == k.Name }); n++ {
		k.Name = fmt.Sprintf("%s#%d", name, n)
	}
	e.kept = append(e.kept, k)
	return k.Name
}

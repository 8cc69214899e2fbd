package nn

import "github.com/facetclust/facet/internal/tensor"

// With returns a stage over the same batches as s, whose objective is the same in every epoch.
func (s Stage) With(name string, epochs int, objective func(batch []*tensor.Tensor) Loss) Stage {
	s.Name, s.Epochs = name, epochs
	s.Objective = func(batch []*tensor.Tensor, _ int) Loss { return objective(batch) }
	return s
}

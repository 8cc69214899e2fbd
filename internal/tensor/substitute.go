package tensor

// Substitute makes the layers that are traced from now on read value in place of
// the parameter v, which keeps its own values. If wantGrad is set, Backward reports
// the gradient at value as v's.
func (g *Graph) Substitute(v *Variable, value *Tensor, wantGrad bool) {
	requireShape(value.m, v.Rows, v.Cols)
	t := value.Detach()
	g.parameters[v] = t
	if wantGrad {
		t.parameter = v
		g.tape = append(g.tape, t)
	}
}

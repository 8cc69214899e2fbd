package kernel

// Training leaves zeros of two kinds. A ReLU is off for about half of a batch, which the
// sparse product exploits. And without a batch norm many units are off for all of it, and
// their columns can be left out of the product altogether.

// Costs, in multiplications of the dense AVX2 product, as measured on Zen 3.
const (
	// The sparse product pays sparseBase for each element, and entryCost for each that is not zero.
	sparseBase, entryCost = 0.15, 1.5
	// pickCost is that of an element of a pruned operand, and placeCost that of one of a pruned result.
	pickCost, placeCost = 4, 16
	// tileCost is that of AMX, which multiplies a batch's zeros in less time than it takes to find them.
	tileCost = 1.0 / 32
)

// MultiplyAdaptively is Multiply, by the method that suits the zeros in the operands. It
// ignores SparseA and SparseB. The thread count still changes nothing, but the rounding
// of a row may depend on the other rows.
func (m *Multiplier) MultiplyAdaptively(p Product) {
	p.SparseA, p.SparseB = false, false
	if p.A.Rows*p.A.Cols*p.C.Cols < serialWork || m.cost(&p, 1) <= tileCost {
		m.Multiply(p)
		return
	}
	r, densityA, densityB := &m.pruner, p.A.density(), p.B.density()
	wholeCost := m.cost(&p, min(densityA, densityB))
	r.survey(&p, densityA, densityB)
	// What is left of an operand is denser.
	prunedA, prunedB := densityA/r.ofA.share(), densityB
	if r.bSurveyed {
		prunedB /= r.cols.share()
	}
	prunedCost := r.rows.share()*r.cols.share()*r.depth.share()*m.cost(&p, min(prunedA, prunedB)) + m.pruningCost()
	if prunedCost < wholeCost {
		m.chooseSparse(&p, prunedA, prunedB)
		r.multiply(p)
		return
	}
	m.chooseSparse(&p, densityA, densityB)
	m.Multiply(p)
}

// cost is that of one multiplication, by the better method for an operand of the given density.
func (m *Multiplier) cost(p *Product, density float64) float64 {
	if m.inSlabs(p) {
		return m.set.slabs.cost
	}
	dense := 1.0
	if m.set.right.width == maxTileCols {
		dense = 0.5 // Wider vectors are taken to double the speed.
	}
	if m.set.sparse == nil {
		return dense
	}
	return dense * min(1, sparseBase+entryCost*density)
}

// pruningCost spreads the copying of the matrices that have a pruned axis over the product's multiplications.
func (m *Multiplier) pruningCost() float64 {
	r := &m.pruner
	copying := func(down, across, other *axis) float64 {
		if !down.pruned && !across.pruned {
			return 0
		}
		return 1 / float64(other.size)
	}
	return pickCost*(copying(&r.rows, &r.depth, &r.cols)+copying(&r.depth, &r.cols, &r.rows)) + placeCost*copying(&r.rows, &r.cols, &r.depth)
}

func (m *Multiplier) chooseSparse(p *Product, densityA, densityB float64) {
	pays := func(density float64) bool { return m.cost(p, density) < m.cost(p, 1) }
	// Skipping in B hands on longer rows, which Then takes faster, so it wins a near tie.
	p.SparseB = pays(densityB) && densityB < densityA+0.1
	p.SparseA = pays(densityA) && !p.SparseB
}

// density estimates the share of elements that are not zero, from short runs spread over rows and columns.
func (m *Matrix) density() float64 {
	const runs, scatter = 32, 13
	length, entries := min(m.Cols, cacheLine), 0
	for i := range runs {
		col := i * scatter % runs * (m.Cols - length) / (runs - 1)
		for _, x := range m.Row(i * m.Rows / runs)[col:][:length] {
			if x != 0 {
				entries++
			}
		}
	}
	return float64(entries) / float64(runs*length)
}

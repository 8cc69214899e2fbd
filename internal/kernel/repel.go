package kernel

// RepelBlock is how many sources Repel takes at a time.
const RepelBlock = 8

// Repel sums over masses in a plane, at offsets d from a point and with w = 1 / (1 + ‖d‖²). It returns
// the force Σ mass·w²·d and the closeness Σ mass·w. The masses must make one RepelBlock or several.
func (s *Set) Repel(mass, x, y []float32, atX, atY float32) (forceX, forceY, closeness float32) {
	// The assembly checks no bounds.
	if len(mass) == 0 || len(mass)%RepelBlock != 0 || min(len(x), len(y)) < len(mass) {
		panic("kernel: Repel needs whole blocks")
	}
	if s.repel == nil {
		return repelGo(mass, x, y, atX, atY)
	}
	return s.repel(mass, x, y, atX, atY)
}

func repelGo(mass, x, y []float32, atX, atY float32) (forceX, forceY, closeness float32) {
	x, y = x[:len(mass)], y[:len(mass)]
	for i, m := range mass {
		dx, dy := atX-x[i], atY-y[i]
		w := 1 / (1 + dx*dx + dy*dy)
		forceX, forceY, closeness = forceX+m*w*w*dx, forceY+m*w*w*dy, closeness+m*w
	}
	return forceX, forceY, closeness
}

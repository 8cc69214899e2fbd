package tsne

import "github.com/facetclust/facet/internal/kernel"

// sources holds masses that repel, with a slice for each quantity so that the vector kernel can sum them.
type sources struct {
	kernels    *kernel.Set
	count      int
	x, y, mass []float32
}

func newSources(most int) *sources {
	most += kernel.RepelBlock
	return &sources{kernels: kernel.Best(), x: kernel.Alloc(most), y: kernel.Alloc(most), mass: kernel.Alloc(most)}
}

func (s *sources) add(at Point, mass float32) {
	s.x[s.count], s.y[s.count], s.mass[s.count] = at.X, at.Y, mass
	s.count++
}

// pad adds empty sources up to a whole number of the kernel's blocks.
func (s *sources) pad() {
	for s.count%kernel.RepelBlock != 0 {
		s.add(Point{}, 0)
	}
}

// repel returns the sums of mass·w²·(at − source) and of mass·w, where w = 1 / (1 + ‖at − source‖²).
// The point must be among the sources, and does not count.
func (s *sources) repel(at Point) (force Point, closeness float32) {
	force.X, force.Y, closeness = s.kernels.Repel(s.mass[:s.count], s.x, s.y, at.X, at.Y)
	return force, closeness - 1
}

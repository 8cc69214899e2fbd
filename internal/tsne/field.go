package tsne

import "github.com/facetclust/facet/internal/kernel"

// field computes the forces on the places of a map, and keeps its memory between steps.
type field struct {
	places []Point
	links  [][]link
	pool   *kernel.Pool
	tree   tree
	// sources is each thread's working memory.
	sources []*sources
	// With wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²), these hold Σⱼ pᵢⱼwᵢⱼ(yᵢ − yⱼ), Σⱼ wᵢⱼ²(yᵢ − yⱼ) and Σⱼ wᵢⱼ.
	attraction, repulsion []Point
	closeness             []float32
}

func newField(places []Point, links [][]link, pool *kernel.Pool) *field {
	n := len(places)
	f := &field{
		places: places, links: links, pool: pool, tree: newTree(n),
		attraction: make([]Point, n), repulsion: make([]Point, n), closeness: make([]float32, n),
	}
	for range pool.Threads() {
		f.sources = append(f.sources, newSources(n))
	}
	return f
}

// gradient returns a quarter of the divergence's gradient, with attraction multiplied
// by pull. It is valid until the next call.
func (f *field) gradient(pull float32) []Point {
	// Attraction needs no tree, so the other threads get on with it while one builds that.
	f.pool.Run(1+(len(f.places)+pointsPerTask-1)/pointsPerTask, func(task, _ int) {
		if task == 0 {
			f.tree.build(f.places)
			return
		}
		for i := (task - 1) * pointsPerTask; i < min(task*pointsPerTask, len(f.places)); i++ {
			f.attraction[i] = attract(f.places[i], f.links[i], f.places)
		}
	})
	leaves := f.tree.leaves
	tasks := (len(leaves) + leavesPerTask - 1) / leavesPerTask
	f.pool.Run(tasks, func(task, thread int) {
		for _, leaf := range leaves[len(leaves)*task/tasks : len(leaves)*(task+1)/tasks] {
			f.tree.gather(f.sources[thread], leaf)
			for _, b := range f.tree.bodiesOf(leaf) {
				f.repulsion[b.index], f.closeness[b.index] = f.sources[thread].repel(b.Point)
			}
		}
	})
	var total float64
	for _, closeness := range f.closeness {
		total += float64(closeness)
	}
	push := float32(1 / total)
	for i, a := range f.attraction {
		f.attraction[i] = Point{pull*a.X - push*f.repulsion[i].X, pull*a.Y - push*f.repulsion[i].Y}
	}
	return f.attraction
}

func attract(at Point, links []link, places []Point) (force Point) {
	for _, l := range links {
		other := places[l.to]
		dx, dy := at.X-other.X, at.Y-other.Y
		strength := l.weight / (1 + dx*dx + dy*dy)
		force.X += strength * dx
		force.Y += strength * dy
	}
	return force
}

package report

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
	"github.com/facetclust/facet/internal/tsne"
)

const (
	maxMapped = 20000
	// mapSide is the number of steps across a map: finer than any screen or print, and short to write.
	mapSide = 4000
)

// sheet is a map of some of the analysis' rows. The page's script reads it as JSON.
type sheet struct {
	// View is nil for the map of the embedding.
	View *viewProfile `json:"-"`
	// Strip says that the view has one column, which X shows as it is.
	Strip bool `json:"-"`
	// Points holds places in the analysis' rows.
	Points []int `json:"points"`
	// X and Y run from 0 to mapSide, from the top left.
	X []int `json:"x"`
	Y []int `json:"y"`
}

func (a *analysis) mapEmbedding(ctx context.Context) error {
	places, err := a.flatten(ctx, a.embeddingOf(a.rows), a.threads)
	if err != nil {
		return err
	}
	a.Maps = append(a.Maps, newSheet(seq.UpTo(len(a.rows)), places))
	return nil
}

// mapBefore maps the views together, as they were before their batch effects were removed.
func (a *analysis) mapBefore(ctx context.Context) (err error) {
	if a.corrected() {
		points := seq.UpTo(len(a.reduced))
		a.Before = &sheet{}
		*a.Before, err = a.mapAlike(ctx, points, a.join(a.mappedViews(), len(points), true), a.threads)
	}
	return err
}

func (a *analysis) mapView(ctx context.Context, s viewSample, threads int) (m sheet, err error) {
	if a.Views[s.view].Features == 1 {
		m = newSheet(s.points, a.strip(s))
		m.Strip = true
	} else {
		m, err = a.mapAlike(ctx, s.points, s.values, threads)
	}
	m.View = &a.Views[s.view]
	return m, err
}

// mapAlike turns its map to match that of the embedding.
func (a *analysis) mapAlike(ctx context.Context, points []int, values matrix.Dense, threads int) (sheet, error) {
	places, err := a.flatten(ctx, values, threads)
	if err != nil {
		return sheet{}, err
	}
	align(places, seq.Pick(a.Maps[0].X, points), seq.Pick(a.Maps[0].Y, points))
	return newSheet(points, places), nil
}

// strip spreads a view of one column at random from top to bottom. t-SNE would break a line into false clusters.
func (a *analysis) strip(s viewSample) []tsne.Point {
	const height = 0.6
	values := make([]float32, len(s.points))
	for i, point := range s.points {
		a.Data.Views[s.view].Values.CopyRow(values[i:i+1], a.rows[point])
	}
	low, high := float64(slices.Min(values)), float64(slices.Max(values))
	places, random := make([]tsne.Point, len(values)), a.random()
	for i, x := range values {
		places[i] = tsne.Point{X: float32((float64(x) - low) / max(high-low, math.SmallestNonzeroFloat32)), Y: height * random.Float32()}
	}
	return places
}

// align turns and mirrors places to lie as close as they can to the same samples on another
// map, so that the eye can compare the two. That changes no distance.
func align(places []tsne.Point, x, y []int) {
	var centre complex128
	for i := range places {
		centre += complex(float64(x[i]), float64(y[i])) / complex(float64(len(places)), 0)
	}
	// The best turn is the angle of Σ target·conj(place), and the longer sum says whether to mirror first.
	var straight, mirrored complex128
	for i, p := range places {
		target := complex(float64(x[i]), float64(y[i])) - centre
		straight += target * complex(float64(p.X), -float64(p.Y))
		mirrored += target * complex(float64(p.X), float64(p.Y))
	}
	turn, flip := straight, float32(1)
	if cmplx.Abs(mirrored) > cmplx.Abs(straight) {
		turn, flip = mirrored, -1
	}
	turn = cmplx.Rect(1, cmplx.Phase(turn))
	for i, p := range places {
		turned := complex64(turn) * complex(p.X, flip*p.Y)
		places[i] = tsne.Point{X: real(turned), Y: imag(turned)}
	}
}

// newSheet fits places into the map's square, and keeps their proportions.
func newSheet(points []int, places []tsne.Point) sheet {
	low, high := places[0], places[0]
	for _, p := range places {
		low, high = tsne.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, tsne.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	side := max(high.X-low.X, high.Y-low.Y, math.SmallestNonzeroFloat32)
	position := func(x, low, high float32) int {
		return int(math.Round(mapSide * (0.5 + float64((x-(low+high)/2)/side))))
	}
	m := sheet{Points: points}
	for _, p := range places {
		m.X, m.Y = append(m.X, position(p.X, low.X, high.X)), append(m.Y, position(p.Y, low.Y, high.Y))
	}
	return m
}

// middle returns the point that is nearest to the median of some points, which is inside their main crowd.
func (m sheet) middle(points []int) int {
	x, y := seq.Pick(m.X, points), seq.Pick(m.Y, points)
	slices.Sort(x)
	slices.Sort(y)
	var nearest shortlist[int]
	for _, point := range points {
		nearest.offer(point, math.Hypot(float64(m.X[point]-x[len(x)/2]), float64(m.Y[point]-y[len(y)/2])), 1)
	}
	return nearest.items[0]
}

// MapNeighbours is the customary 15, or fewer where that would pull small clusters into one another.
func (a *analysis) MapNeighbours() int {
	const least, most = 6, 15
	return max(min(max(len(a.rows)/(2*a.Run.K), least), most, len(a.rows)/3), 1)
}

func (a *analysis) flatten(ctx context.Context, points matrix.Dense, threads int) ([]tsne.Point, error) {
	return tsne.Map(ctx, points, tsne.Options{Neighbours: a.MapNeighbours(), Seed: a.Run.Seed, Threads: threads})
}

// The names of the maps of a fit that removed batch effects.
const beforeCorrection, afterCorrection = "before batch correction", "after batch correction"

// Stage says whether a map has batch effects. It is "" if there are no batches.
func (a *analysis) Stage(m sheet) string {
	switch {
	case !a.corrected():
		return ""
	case m.Strip:
		return beforeCorrection
	}
	return afterCorrection
}

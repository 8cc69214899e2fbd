package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Steps is a chart of shares that start at 1 and fall in steps, such as survival curves.
type Steps struct {
	XLabel, YLabel string
	Curves         []Staircase
}

// Staircase is one curve of Steps.
type Staircase struct {
	Key
	// The curve falls to Y[i] at X[i], which rise from 0. Ticked says where it gets a small upright stroke.
	X, Y   []float64
	Ticked []bool
}

const stepsHeight = 2.4 * vg.Inch

func (s Steps) legend() (keys legend) {
	for _, curve := range s.Curves {
		keys = append(keys, curve.Key)
	}
	return keys
}

func (s Steps) size() (width, height vg.Length) {
	return columnWidth, stepsHeight + s.legend().height(columnWidth)
}

func (s Steps) span() (xs span) {
	for _, curve := range s.Curves {
		for _, x := range curve.X {
			xs.include(x)
		}
	}
	return xs.widened()
}

// Ticks returns the values that the x axis marks.
func (s Steps) Ticks() []plot.Tick { return roundTicks(s.span(), 0) }

func (s Steps) draw(c draw.Canvas) {
	p := plot.New()
	p.BackgroundColor = nil
	setAxis(&p.X, s.XLabel, s.span().padded(0.02), s.Ticks())
	setAxis(&p.Y, s.YLabel, span{-0.02, 1.03}, roundTicks(span{0, 1}, 0))
	p.Add(plotter(func(c draw.Canvas, p *plot.Plot) {
		toX, toY := p.Transforms(&c)
		for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
			c.StrokeLine2(gridLine, c.Min.X, toY(tick.Value), c.Max.X, toY(tick.Value))
		}
		for _, curve := range s.Curves {
			curve.plot(c, toX, toY)
		}
	}))
	p.Draw(s.legend().draw(c))
}

// plot leaves out steps and strokes that lie too close to the last to be seen, so that a chart's size has a bound.
func (s Staircase) plot(c draw.Canvas, toX, toY func(float64) vg.Length) {
	const leastStep, leastGap, reach = 0.2, 1.2, 1.6
	corners := []vg.Point{{X: toX(0), Y: toY(1)}}
	lastStroke := corners[0].X - leastGap
	for i, x := range s.X {
		at, level := vg.Point{X: toX(x), Y: toY(s.Y[i])}, corners[len(corners)-1].Y
		if level-at.Y >= leastStep || i == len(s.X)-1 {
			corners = append(corners, vg.Point{X: at.X, Y: level}, at)
		}
		if s.Ticked[i] && at.X-lastStroke >= leastGap {
			c.StrokeLine2(draw.LineStyle{Color: s.Mark.Color, Width: 0.4}, at.X, at.Y-reach, at.X, at.Y+reach)
			lastStroke = at.X
		}
	}
	// Past ten groups the colours repeat, and dashes stand in for the marks' shapes.
	c.StrokeLines(draw.LineStyle{Color: s.Mark.Color, Width: 1.1, Dashes: []vg.Length{3, 1.5}[:2*min(s.Mark.Shape, 1)]}, corners)
}

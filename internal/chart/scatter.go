package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Scatter is a square map without axes. Its coordinates run from 0 to 1, from the top left.
type Scatter struct {
	Title string
	// Inches is the length of a side.
	Inches float64
	// Dots are drawn in order.
	Dots []Dot
	// Labels are written over the dots.
	Labels []Label
}

// Dot is a point of a Scatter.
type Dot struct {
	X, Y float64
	Mark Mark
}

// Label names a place in a Scatter.
type Label struct {
	X, Y float64
	Text string
}

func (s Scatter) size() (width, height vg.Length) {
	side := vg.Length(s.Inches) * vg.Inch
	return side, side + titleRoom(s.Title)
}

func (s Scatter) draw(c draw.Canvas) {
	c = drawTitle(c, s.Title)
	c.SetLineStyle(gridLine)
	c.Stroke(c.Rectangle.Path())
	side := c.Size().X
	c = draw.Crop(c, side/20, -side/20, side/20, -side/20)
	radius := min(max(side/vg.Length(6*math.Sqrt(float64(len(s.Dots)))), 0.6), 2.5)
	for _, dot := range s.Dots {
		dot.Mark.draw(c, vg.Point{X: c.X(dot.X), Y: c.Y(1 - dot.Y)}, radius)
	}
	text := plain.centred()
	if len(s.Labels) > 30 {
		text.size = 5
	}
	for _, label := range s.Labels {
		name := text.fit(label.Text, side/4)
		width, y := text.width(name)+2, c.Y(1-label.Y)+text.size*0.8
		x := min(max(c.X(label.X), c.Min.X-side/20+width/2), c.Max.X+side/20-width/2)
		fill(c, box(x-width/2, y-text.size/2, width, text.size), white)
		text.write(c, x, y, name)
	}
}

package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Matrix compares each two of some things that have no names. A band along two sides shows their groups.
type Matrix struct {
	Values [][]float32
	Groups []Color
	Scale  Scale
}

const (
	bandWidth = 5
	bandRoom  = bandWidth + 2
)

func (m Matrix) size() (width, height vg.Length) { return columnWidth, columnWidth + scaleHeight }

func (m Matrix) draw(c draw.Canvas) {
	side := columnWidth - bandRoom
	left, top, cell := c.Min.X+bandRoom, c.Max.Y-bandRoom, side/vg.Length(len(m.Groups))
	// Each stretch runs to the end, under the next, so that no seams show.
	for i, row := range m.Values {
		down := cell * vg.Length(i)
		if i == 0 || m.Groups[i] != m.Groups[i-1] {
			fill(c, box(c.Min.X, top-side, bandWidth, side-down), m.Groups[i])
			fill(c, box(left+down, c.Max.Y-bandWidth, side-down, bandWidth), m.Groups[i])
		}
		for j, x := range row {
			if across := cell * vg.Length(j); j == 0 || x != row[j-1] {
				fill(c, box(left+across, top-side, side-across, side-down), m.Scale.Color(float64(x)))
			}
		}
	}
	m.Scale.draw(c, left, top-side-lineHeight)
}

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
	// stretch returns where some cells start, and their length. It reaches under the next cell, so that no seams show.
	stretch := func(from, to int) (start, length vg.Length) {
		start = cell * vg.Length(from)
		return start, min(cell*(vg.Length(to-from)+0.5), side-start)
	}
	for i, row := range m.Values {
		down, height := stretch(i, i+1)
		fill(c, box(c.Min.X, top-down-height, bandWidth, height), m.Groups[i])
		fill(c, box(left+down, c.Max.Y-bandWidth, height, bandWidth), m.Groups[i])
		for from, to := 0, 0; from < len(row); from = to {
			for to++; to < len(row) && row[to] == row[from]; {
				to++
			}
			across, width := stretch(from, to)
			fill(c, box(left+across, top-down-height, width, height), m.Scale.Color(float64(row[from])))
		}
	}
	m.Scale.draw(c, left, top-side-lineHeight)
}

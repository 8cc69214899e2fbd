package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Key is an entry of a legend.
type Key struct {
	Name string
	Mark Mark
}

// legend sets keys in lines, like words, at the foot of a chart.
type legend []Key

const (
	keyRadius = 2.6
	keyIndent = 10
	keyGap    = 9
	legendGap = 5
)

// flow visits each key with its place, from the legend's top left, and returns the legend's height.
func (l legend) flow(width vg.Length, visit func(key Key, x, depth vg.Length)) vg.Length {
	if len(l) == 0 {
		return 0
	}
	var x, depth vg.Length = 0, legendGap + lineHeight/2
	names := make([]string, len(l))
	for i, key := range l {
		names[i] = key.Name
	}
	names, _ = plain.fitAll(names, min(maxNameWidth, width-keyIndent))
	for i, key := range l {
		key.Name = names[i]
		room := keyIndent + plain.width(key.Name)
		if x > 0 && x+room > width {
			x, depth = 0, depth+lineHeight
		}
		visit(key, x, depth)
		x += room + keyGap
	}
	return depth + lineHeight/2
}

func (l legend) height(width vg.Length) vg.Length {
	return l.flow(width, func(Key, vg.Length, vg.Length) {})
}

// draw returns the canvas above the legend.
func (l legend) draw(c draw.Canvas) draw.Canvas {
	c.Min.Y += l.height(c.Size().X)
	l.flow(c.Size().X, func(key Key, x, depth vg.Length) {
		key.Mark.draw(c, vg.Point{X: c.Min.X + x + 1.5*keyRadius, Y: c.Min.Y - depth}, keyRadius)
		plain.write(c, c.Min.X+x+keyIndent, c.Min.Y-depth, key.Name)
	})
	return c
}

package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

var gridLine = draw.LineStyle{Color: hairline, Width: 0.5}

// span is the range of some values.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s *span) include(x float64) { s.low, s.high = min(s.low, x), max(s.high, x) }

// widened gives an empty span, or that of a constant, a width to draw in.
func (s span) widened() span {
	size := max(math.Abs(s.low), math.Abs(s.high))
	switch {
	case s.low > s.high || size == 0:
		return span{0, 1}
	case s.high-s.low < 1e-6*size:
		return span{s.low - size/10, s.high + size/10}
	}
	return s
}

// padded adds a share of the span's width at each end.
func (s span) padded(share float64) span {
	pad := share * (s.high - s.low)
	return span{s.low - pad, s.high + pad}
}

// roundTicks returns a few ticks within a span, at multiples of 1, 2 or 5 times a
// power of ten, and no closer than minStep.
func roundTicks(s span, minStep float64) []plot.Tick {
	const mostSteps = 6.5
	least := max((s.high-s.low)/mostSteps, minStep)
	power := math.Pow(10, math.Floor(math.Log10(least)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= least {
			step = factor * power
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for i := int(math.Ceil(s.low / step)); float64(i)*step <= s.high; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		if len(label) > 7 {
			label = strconv.FormatFloat(value, 'g', 7, 64)
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}

// setAxis gives an axis its range, its ticks and the charts' common look.
func setAxis(axis *plot.Axis, title string, s span, ticks []plot.Tick) {
	axis.Min, axis.Max, axis.Padding = s.low, s.high, 0
	axis.Label.Text, axis.Label.TextStyle, axis.Label.Padding = faint.fit(title, maxNameWidth), faint.style(axis.Label.TextStyle), 3
	axis.Tick.Marker, axis.Tick.Label, axis.Tick.Length = plot.ConstantTicks(ticks), faint.style(axis.Tick.Label), 3
	axis.Color, axis.Tick.Color = muted, muted
}

// plotter lets a function draw within a plot's axes.
type plotter func(draw.Canvas, *plot.Plot)

func (f plotter) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }

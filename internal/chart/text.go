package chart

import (
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	textSize    = 8
	lineHeight  = 11
	titleHeight = 16
	// maxNameWidth is the room for the name of a row, a column or a series.
	maxNameWidth = 150
	// maxLetters is more than any chart has room for.
	maxLetters = 200
)

// pen writes one line of text.
type pen struct {
	size  vg.Length
	color Color
	// align is the share of the text that lies before its position: 0, 0.5 or 1.
	align vg.Length
}

var (
	plain   = pen{size: textSize, color: ink}
	faint   = pen{size: textSize, color: muted}
	heading = pen{size: textSize + 1, color: ink}
)

func (p pen) centred() pen { p.align = 0.5; return p }
func (p pen) right() pen   { p.align = 1; return p }

func (p pen) font() font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: p.size}
}

func (p pen) width(s string) vg.Length {
	face := font.DefaultCache.Lookup(p.font(), p.size)
	return face.Width(s)
}

// style is the pen for gonum's axes, with the alignment of base.
func (p pen) style(base text.Style) text.Style {
	base.Font, base.Color, base.Handler = p.font(), p.color, plot.DefaultTextHandler
	return base
}

// write centres the text's capitals on y.
func (p pen) write(c draw.Canvas, x, y vg.Length, s string) {
	if s == "" {
		return
	}
	c.SetColor(p.color)
	c.FillString(font.DefaultCache.Lookup(p.font(), p.size), vg.Point{X: x - p.align*p.width(s), Y: y - 0.35*p.size}, s)
}

// writeTurned writes at an angle, in radians.
func (p pen) writeTurned(c draw.Canvas, x, y vg.Length, angle float64, s string) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{X: x, Y: y})
	c.Rotate(angle)
	p.write(c, 0, 0, s)
}

// fit makes a name one printable line, and cuts out its middle until it fits the width.
func (p pen) fit(name string, width vg.Length) string {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, name)
	short := Shorten(name, maxLetters)
	for letters := len([]rune(short)); letters > 1 && p.width(short) > width; letters-- {
		short = Shorten(name, letters-1)
	}
	return short
}

// fitAll fits each name to maxNameWidth, and returns the widest's width too.
func (p pen) fitAll(names []string) (fitted []string, widest vg.Length) {
	for _, name := range names {
		name = p.fit(name, maxNameWidth)
		fitted, widest = append(fitted, name), max(widest, p.width(name))
	}
	return fitted, widest
}

// Shorten cuts a name to at most that many letters, which must be 1 or more. It keeps
// both ends, since long names tend to differ at one of them.
func Shorten(name string, letters int) string {
	runes := []rune(name)
	if len(runes) <= letters {
		return string(runes)
	}
	return string(runes[:letters/2]) + "…" + string(runes[len(runes)-(letters-1)/2:])
}

// titleRoom is the height that drawTitle takes.
func titleRoom(title string) vg.Length {
	if title == "" {
		return 0
	}
	return titleHeight
}

// drawTitle writes a title, if there is one, and returns the canvas below it.
func drawTitle(c draw.Canvas, title string) draw.Canvas {
	heading.write(c, c.Min.X, c.Max.Y-heading.size/2, heading.fit(title, c.Size().X))
	c.Max.Y -= titleRoom(title)
	return c
}

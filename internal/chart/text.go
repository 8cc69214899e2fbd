package chart

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	fitted, _ := p.fitAll([]string{name}, width)
	return fitted[0]
}

// fitAll is fit for names that must stay apart. It returns the widest's width too.
func (p pen) fitAll(names []string, width vg.Length) (fitted []string, widest vg.Length) {
	lines, letters := make([]string, len(names)), 1
	for i, name := range names {
		lines[i] = strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return ' '
			}
			return r
		}, name)
		letters = max(letters, min(utf8.RuneCountInString(name), maxLetters))
	}
	for ; ; letters -= 1 + letters/20 {
		short := ShortenAll(lines, letters)
		fitted, widest = nil, 0
		for _, line := range lines {
			fitted, widest = append(fitted, short[line]), max(widest, p.width(short[line]))
		}
		if widest <= width || letters == 1 {
			return fitted, widest
		}
	}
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

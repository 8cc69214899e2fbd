package grid

import (
	"bytes"
	"slices"
)

// extendHeader takes the further rows of a header from the top of the rows below it, and counts them.
// pandas writes a row for each level of the names, and then one for the name of the index.
func (l *layout) extendHeader(below []Row, body []profile) (taken int) {
	const mostLevels = 4
	names := l.names
	for ; taken < min(mostLevels, len(below)-1) && l.width() > 2 && l.fits(below[taken]) && !distinctNames(names); taken++ {
		cells := l.cells(below[taken])
		// Numbers are names only under a corner that is empty all the way down.
		if len(cells[0])+len(names[0]) > 0 && !onlyNames(cells, body) && !isIDName(cells[0]) {
			break
		}
		if joined := joinLevels(names, cells); distinctNames(cells) {
			// The rows above only group the columns.
			names = slices.Concat(joined[:1], cells[1:])
		} else {
			names = joined
		}
	}
	if taken > 0 && distinctNames(names) {
		l.names, l.top = names, below[taken-1].Number
		if next := below[taken]; taken < len(below)-1 && l.fits(next) && next.lone() != nil && len(l.cells(next)[0]) > 0 {
			l.names[0], l.top, l.hasIndex = next.lone(), next.Number, true
			taken++
		}
		l.note("the header runs down to %s, and gives names such as %s", l.place(l.top), excerpt(l.names[1]))
		return taken
	}
	// Under names that are complete, a row of words without an id gives units or the like.
	if len(below) > 2 && l.fits(below[0]) && len(l.cells(below[0])[0]) == 0 && !body[0].numeric() && onlyNames(l.cells(below[0]), body) {
		l.top = below[0].Number
		l.note("left out %s, which has words under the names of the columns", l.place(l.top))
		return 1
	}
	return 0
}

// onlyNames reports whether cells has several words, and no number, above the numeric columns.
func onlyNames(cells [][]byte, body []profile) bool {
	words := 0
	for j := 1; j < len(cells); j++ {
		if k := kindOf(cells[j]); body[j].numeric() && k == word {
			words++
		} else if body[j].numeric() && k != missing {
			return false
		}
	}
	return words > 1
}

// distinctNames reports whether every column after the first has a name of its own.
func distinctNames(names [][]byte) bool {
	return profile{cells: names[1:]}.distinct() && !slices.ContainsFunc(names[1:], func(name []byte) bool { return len(name) == 0 })
}

// joinLevels puts each lower name after the upper one. A blank upper name continues the one to its left, as under merged cells.
func joinLevels(upper, lower [][]byte) [][]byte {
	joined := make([][]byte, len(upper))
	var above []byte
	for j := range joined {
		if len(upper[j]) > 0 || j == 1 {
			above = upper[j]
		}
		switch {
		case len(lower[j]) == 0:
			joined[j] = upper[j]
		case j == 0 || len(above) == 0 || bytes.Equal(above, lower[j]):
			joined[j] = lower[j]
		default:
			joined[j] = slices.Concat(above, []byte("_"), lower[j])
		}
	}
	return joined
}

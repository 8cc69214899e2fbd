package xlsx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// merge is a range of cells that is shown as one. Only the first holds the value.
type merge struct {
	first, last place
	value       []byte
}

func (s *sheet) addMerge(reference string) error {
	from, to, _ := strings.Cut(reference, ":")
	first, firstErr := parsePlace(from)
	last, lastErr := parsePlace(cmp.Or(to, from))
	if first.row <= last.row && first.column <= last.column && first.row < len(s.rows) && first.column < s.width {
		s.merges = append(s.merges, merge{first: first, last: last})
	}
	return cmp.Or(firstErr, lastErr)
}

// settleMerges gives the merged ranges their values, and sorts them by their first rows. Text that
// spans columns and has its row to itself is a title or a remark, and stays one cell.
func (s *sheet) settleMerges() error {
	slices.SortFunc(s.merges, func(a, b merge) int { return cmp.Compare(a.first.row, b.first.row) })
	var kept []merge
	cells, row, filled, area := make([][]byte, s.width), -1, 0, 0
	for _, m := range s.merges {
		if m.first.row != row {
			row, filled = m.first.row, 0
			s.rows[row].split(cells)
			for _, cell := range cells {
				filled += min(len(cell), 1)
			}
		}
		m.value = cells[m.first.column]
		if len(m.value) == 0 || filled == 1 && m.last.column > m.first.column && !grid.IsNumber(m.value) {
			continue
		}
		m.last.column = min(m.last.column, s.width-1)
		if err := s.extend(m.last.row + 1); err != nil {
			return err
		}
		size, err := s.budget.Reserve(len(m.value), m.last.row-row+1, m.last.column-m.first.column+1)
		if err != nil {
			return err
		}
		if area += size; area > len(s.rows)*s.width {
			return format.Damaged("merged ranges overlap")
		}
		kept = append(kept, m)
	}
	s.merges = kept
	return nil
}

// spreader follows the merged ranges down a sheet.
type spreader struct{ waiting, open []merge }

// over writes the values of the ranges that cover a row into its cells. It must see every row in turn.
func (s *spreader) over(row int, cells [][]byte) {
	for len(s.waiting) > 0 && s.waiting[0].first.row == row {
		s.open, s.waiting = append(s.open, s.waiting[0]), s.waiting[1:]
	}
	s.open = slices.DeleteFunc(s.open, func(m merge) bool { return m.last.row < row })
	for _, m := range s.open {
		for j := m.first.column; j <= m.last.column; j++ {
			cells[j] = m.value
		}
	}
}

package mtx

import (
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// header is what a file says before its entries.
type header struct {
	rows, cols int
	// sparse says that each entry gives its place.
	sparse bool
	// There are so many entries, of so many fields each.
	entries, fields int
	// mirror times an entry is its twin across the diagonal, or 0 if both halves are stored.
	mirror float32
}

// firstRow returns the first row of a column that an array stores.
func (h header) firstRow(column int) int {
	switch h.mirror {
	case 0:
		return 0
	case 1:
		return column
	}
	return column + 1
}

func (r *reader) readHeader() error {
	r.lines.Scan()
	r.line++
	if err := r.parseBanner(r.lines.Text()); err != nil {
		return err
	}
	line, err := r.next()
	if err != nil {
		return err
	}
	sizes, words := []*int{&r.rows, &r.cols}, strings.Fields(string(line))
	if r.sparse {
		sizes = append(sizes, &r.entries)
	}
	for i := 0; i < min(len(sizes), len(words)) && err == nil; i++ {
		*sizes[i], err = strconv.Atoi(words[i])
	}
	if err != nil || len(words) != len(sizes) {
		return format.Damaged("line %d does not give the size of the matrix", r.line)
	}
	cells, err := format.Elements(r.rows, r.cols)
	switch {
	case err != nil:
		return err
	case r.mirror != 0 && r.rows != r.cols:
		return format.Damaged("a symmetric matrix cannot be %d×%d", r.rows, r.cols)
	case !r.sparse && r.mirror == 0:
		r.entries = cells
	case !r.sparse:
		r.entries = (cells + int(r.mirror)*r.rows) / 2
	}
	return format.CheckMatrix(r.rows, r.cols)
}

// parseBanner reads the first line, such as "%%MatrixMarket matrix coordinate real general".
func (h *header) parseBanner(line string) error {
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(line, "\ufeff")))
	if len(words) != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix" {
		return fault.Input.Errorf(`not a Matrix Market file: it does not start with "%%%%MatrixMarket matrix"; write it with scipy.io.mmwrite`)
	}
	var knownSymmetry, knownLayout bool
	h.mirror, knownSymmetry = map[string]float32{"general": 0, "symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[words[4]]
	h.sparse, knownLayout = map[string]bool{"coordinate": true, "array": false}[words[2]]
	switch words[3] {
	case "real", "double", "integer", "unsigned-integer":
		h.fields = 1
	case "pattern":
		knownLayout = h.sparse
	default:
		knownLayout = false
	}
	if !knownSymmetry || !knownLayout {
		return fault.Input.Errorf("cannot read a matrix that is %.60q; save real numbers with scipy.io.mmwrite", strings.Join(words[2:], " "))
	}
	if h.sparse {
		h.fields += 2
	}
	return nil
}

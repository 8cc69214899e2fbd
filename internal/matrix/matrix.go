// Package matrix holds float32 matrices in host memory: what files are read
// into, and what results come back as.
package matrix

// Source is a read-only matrix that is read a row at a time, so that it may
// stay sparse or unscaled until a batch needs it. It is safe for concurrent use.
type Source interface {
	Dims() (rows, cols int)
	// CopyRow overwrites dst, which has one element a column, with row i.
	CopyRow(dst []float32, i int)
}

// Dense is a row-major matrix.
type Dense struct {
	Rows, Cols int
	Data       []float32
}

// New returns a matrix of zeros.
func New(rows, cols int) Dense {
	return Dense{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

// Dims returns the numbers of rows and columns.
func (m Dense) Dims() (rows, cols int) { return m.Rows, m.Cols }

// Row returns row i, which shares memory with m.
func (m Dense) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Slice returns the rows from one number up to another, which share memory with m.
func (m Dense) Slice(from, to int) Dense {
	return Dense{Rows: to - from, Cols: m.Cols, Data: m.Data[from*m.Cols : to*m.Cols]}
}

// CopyRow copies row i into dst.
func (m Dense) CopyRow(dst []float32, i int) { copy(dst, m.Row(i)) }

// Sparse is a matrix in compressed sparse row form: the entries of row i are
// at the positions from Starts[i] up to Starts[i+1] of Columns and Values.
type Sparse struct {
	Rows, Cols int
	Starts     []int
	Columns    []int32
	Values     []float32
}

// Dims returns the numbers of rows and columns.
func (m Sparse) Dims() (rows, cols int) { return m.Rows, m.Cols }

// CopyRow expands row i into dst. Repeated entries add up, as in SciPy.
func (m Sparse) CopyRow(dst []float32, i int) {
	clear(dst)
	for p := m.Starts[i]; p < m.Starts[i+1]; p++ {
		dst[m.Columns[p]] += m.Values[p]
	}
}

// RowOf returns a matrix with the given values as its one row.
func RowOf(values ...float32) Dense { return Dense{Rows: 1, Cols: len(values), Data: values} }

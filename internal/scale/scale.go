// Package scale learns how to scale a view, and applies that a row at a time,
// so that a sparse view stays sparse until it is batched.
package scale

import (
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// Kind names a way to scale, as the user would.
type Kind string

// The kinds of scaling.
const (
	None Kind = "none"
	// ZScore gives each column a mean of 0 and a standard deviation of 1.
	ZScore Kind = "zscore"
	// MinMax maps each column's range onto 0 to 1.
	MinMax Kind = "minmax"
	// MinMaxView maps the whole view's range onto 0 to 1.
	MinMaxView Kind = "minmax-view"
	// L2 gives each row a length of 1. A row of zeros stays as it is.
	L2 Kind = "l2"
	// Log is log(1 + x), and its mirror image for negative x.
	Log Kind = "log"
	// NonNegative asks Learn for MinMax if any value is negative, and otherwise for None.
	NonNegative Kind = "nonnegative"
)

// Kinds lists the kinds that a user may choose, and that a Scaler may have.
func Kinds() []Kind { return []Kind{None, ZScore, MinMax, MinMaxView, L2, Log} }

// Scaler is a learned scaling. Restore rebuilds it from its two fields.
type Scaler struct {
	Kind Kind
	// Parameters has two rows: what to subtract from each column, and what to
	// divide it by. They are 0 and 1 for the kinds that learn nothing.
	Parameters matrix.Dense
}

// Learn fits a scaling to the present rows. A nil present means all rows.
// A constant column is moved to 0 and not stretched.
func Learn(kind Kind, values matrix.Source, present []bool) (Scaler, error) {
	_, cols := values.Dims()
	switch kind {
	case None, L2, Log:
		return identity(kind, cols), nil
	case ZScore:
		s := identity(kind, cols)
		for j, c := range summarise(values, present) {
			s.setColumn(j, c.mean, c.deviation())
		}
		return s, nil
	case MinMax, MinMaxView, NonNegative:
		return fromRanges(kind, summarise(values, present)), nil
	}
	return Scaler{}, unknown(kind)
}

func fromRanges(kind Kind, columns []summary) Scaler {
	low, high := math.Inf(1), math.Inf(-1)
	for _, c := range columns {
		low, high = min(low, c.low), max(high, c.high)
	}
	if kind == NonNegative {
		if low >= 0 {
			return identity(None, len(columns))
		}
		kind = MinMax
	}
	s := identity(kind, len(columns))
	for j, c := range columns {
		if kind == MinMax {
			low, high = c.low, c.high
		}
		s.setColumn(j, low, high-low)
	}
	return s
}

// Restore checks stored fields, and returns the Scaler that had them.
func Restore(kind Kind, parameters matrix.Dense) (Scaler, error) {
	if !slices.Contains(Kinds(), kind) {
		return Scaler{}, unknown(kind)
	}
	if parameters.Rows != 2 {
		return Scaler{}, fmt.Errorf("the %s scaling has %d rows of parameters, not 2", kind, parameters.Rows)
	}
	for j, divisor := range parameters.Row(1) {
		if !(divisor > 0) {
			return Scaler{}, fmt.Errorf("the %s scaling divides column %d by %v", kind, j+1, divisor)
		}
	}
	return Scaler{Kind: kind, Parameters: parameters}, nil
}

func unknown(kind Kind) error {
	return fmt.Errorf("unknown scaling %q: use one of %v", kind, Kinds())
}

func identity(kind Kind, cols int) Scaler {
	s := Scaler{Kind: kind, Parameters: matrix.New(2, cols)}
	for j := range cols {
		s.setColumn(j, 0, 1)
	}
	return s
}

func (s Scaler) setColumn(j int, offset, spread float64) {
	divisor := float32(min(spread, math.MaxFloat32))
	if divisor == 0 {
		divisor = 1
	}
	s.Parameters.Row(0)[j], s.Parameters.Row(1)[j] = float32(offset), divisor
}

// Apply returns values, which must have the columns that s learned from, scaled
// as they are read. Absent rows read as zeros. A nil present means all rows.
func (s Scaler) Apply(values matrix.Source, present []bool) matrix.Source {
	return scaled{Source: values, present: present, scaler: s}
}

type scaled struct {
	matrix.Source
	present []bool
	scaler  Scaler
}

func (s scaled) CopyRow(dst []float32, i int) {
	if s.present != nil && !s.present[i] {
		clear(dst)
		return
	}
	s.Source.CopyRow(dst, i)
	s.scaler.scaleRow(dst)
}

// scaleRow works in float64, where no finite float32 can overflow.
func (s Scaler) scaleRow(row []float32) {
	switch s.Kind {
	case None:
	case L2:
		toUnitLength(row)
	case Log:
		for j, x := range row {
			row[j] = float32(math.Copysign(math.Log1p(math.Abs(float64(x))), float64(x)))
		}
	default:
		offsets, divisors := s.Parameters.Row(0), s.Parameters.Row(1)
		for j, x := range row {
			row[j] = float32((float64(x) - float64(offsets[j])) / float64(divisors[j]))
		}
	}
}

func toUnitLength(row []float32) {
	var squares float64
	for _, x := range row {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return
	}
	length := math.Sqrt(squares)
	for j, x := range row {
		row[j] = float32(float64(x) / length)
	}
}

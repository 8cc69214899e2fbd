package format

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/memory"
)

// The stated limits of the input, all well above real use.
const (
	MaxSamples  = 10_000_000
	MaxFeatures = 1_000_000
	MaxViews    = 64
	// MaxVariables bounds the arrays that one file yields.
	MaxVariables = 100_000
	// MaxNesting bounds the depth of cells within cells and groups within groups.
	MaxNesting = 32
	// MaxAxes bounds the number of an array's dimensions.
	MaxAxes = 32
)

// ErrTooManyVariables refuses a file that is past MaxVariables.
var ErrTooManyVariables = fault.Limit.Errorf("more than %d arrays; save only the views and the labels", MaxVariables)

// MaxInflation is the most bytes that one byte of a deflate stream (gzip, zlib, zip) can yield.
const MaxInflation = 1032

// Data that inflates by more than bombRatio is almost nothing but one repeated
// value. A file with more than bombSize bytes of it is a decompression bomb.
const (
	bombRatio = 900
	bombSize  = 1e9
)

// CheckMatrix refuses a matrix that is past the limits whichever of its axes holds the samples.
func CheckMatrix(rows, cols int) error {
	if max(rows, cols) > MaxSamples || min(rows, cols) > MaxFeatures {
		return fault.Limit.Errorf("%d×%d is past the limit of %d samples by %d features; save a subset",
			rows, cols, MaxSamples, MaxFeatures)
	}
	return nil
}

// Elements returns the number of elements of an array. It refuses a shape with
// a negative length or too many axes, and one whose product overflows.
func Elements(shape ...int) (int, error) {
	if len(shape) > MaxAxes {
		return 0, fault.Limit.Errorf("%d dimensions are past the limit of %d; reshape the array", len(shape), MaxAxes)
	}
	product := 1
	for _, length := range shape {
		if length < 0 || length > math.MaxInt/product {
			return 0, Damaged("the size %s is impossible", shapeString(shape))
		}
		// Empty axes are left out so that no partial product can overflow either.
		product *= max(length, 1)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	return product, nil
}

// CheckStored refuses a header that promises an array of the given shape, at
// itemSize bytes an element, where the file has only the available bytes. For
// deflated data, available is the compressed size times MaxInflation.
func CheckStored(available int64, itemSize int, shape ...int) error {
	count, err := Elements(shape...)
	if err != nil {
		return err
	}
	if size := float64(count) * float64(itemSize); size > float64(available) {
		return Damaged("the header promises %s where the file holds at most %s",
			sizeString(size), sizeString(float64(available)))
	}
	return nil
}

// Budget is the memory that reading one file may still take. A reader reserves
// from it before every allocation whose size the file chooses, so that many
// modest arrays cannot add up to more than the machine has.
type Budget struct {
	left int64
	// hollow counts the bytes that inflate by more than bombRatio.
	hollow int64
}

// NewBudget returns a budget of the memory that this process has left, and at most GOMEMLIMIT.
func NewBudget() *Budget {
	return &Budget{left: min(memory.Available(), debug.SetMemoryLimit(-1))}
}

// Reserve takes from the budget an array of the given shape, at itemSize bytes
// an element, and returns the number of its elements.
func (b *Budget) Reserve(itemSize int, shape ...int) (int, error) {
	count, err := Elements(shape...)
	if err != nil {
		return 0, err
	}
	size := float64(count) * float64(itemSize)
	if size >= float64(b.left) {
		return 0, fault.Limit.Errorf("%s values need %s of memory and %s is left; save a subset or use a larger machine",
			shapeString(shape), sizeString(size), sizeString(float64(b.left)))
	}
	b.left -= int64(size)
	return count, nil
}

// CheckInflation refuses deflated data that claims to inflate to more than it
// can, or that is a decompression bomb, before any of it is inflated.
func (b *Budget) CheckInflation(deflated, inflated int64) error {
	ratio := inflated / max(deflated, 1)
	if inflated < 0 || ratio > MaxInflation {
		return Damaged("%s of compressed data cannot hold the %s that the header promises",
			sizeString(float64(deflated)), sizeString(float64(uint64(inflated))))
	}
	if ratio > bombRatio {
		b.hollow += inflated
	}
	if b.hollow > bombSize {
		return fault.Limit.Errorf("%s would inflate to %s, like a decompression bomb; save it as a sparse matrix or uncompressed",
			sizeString(float64(deflated)), sizeString(float64(inflated)))
	}
	return nil
}

// Release gives back the bytes of a reserved buffer that is no longer in use.
func (b *Budget) Release(bytes int) { b.left += int64(bytes) }

// Damaged returns the error for a file that contradicts its own format.
func Damaged(cause string, args ...any) error {
	return fault.Input.Errorf("%w; the file is damaged or cut short, so copy or save it again", fmt.Errorf(cause, args...))
}

// InFile puts a file's path before a reader's error. An error that has no kind yet is the input's fault.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	kind := fault.KindOf(err)
	if kind == fault.Failure {
		kind = fault.Input
	}
	return kind.Errorf("%s: %w", path, err)
}

func shapeString(shape []int) string {
	lengths := make([]string, len(shape))
	for i, length := range shape {
		lengths[i] = strconv.Itoa(length)
	}
	return strings.Join(lengths, "×")
}

func sizeString(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB"}
	for bytes >= 10_000 && len(units) > 1 {
		bytes, units = bytes/1000, units[1:]
	}
	return fmt.Sprintf("%.0f %s", bytes, units[0])
}

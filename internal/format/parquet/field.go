package parquet

import (
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// shape is what a column holds in each row. Its text fits "the column holds".
type shape string

const (
	nulls   shape = "nothing"
	numbers shape = "numbers"
	words   shape = "text"
	times   shape = format.Dates
	vectors shape = "lists of numbers"
	nested  shape = "nested values"
)

var errLongList = fault.Limit.Errorf("its lists are past the limit of %d features; save a subset", format.MaxFeatures)

// field is a column of one file.
type field struct {
	shape shape
	// leaf holds the values.
	leaf *parquet.Column
	decoder
	// spark is set for Spark's vectors.
	spark *sparkVector
}

func newField(column *parquet.Column, isDuration bool) field {
	if spark := asSparkVector(column); spark != nil {
		return field{shape: vectors, leaf: spark.values, decoder: newDecoder(spark.values.Type()), spark: spark}
	}
	leaf := onlyLeaf(column)
	if leaf == nil {
		return field{shape: nested}
	}
	f := field{shape: numbers, leaf: leaf, decoder: newDecoder(leaf.Type())}
	switch depth := leaf.MaxRepetitionLevel(); {
	case f.null:
		f.shape = nulls
	case depth == 1 && f.number != nil:
		f.shape = vectors
	case depth > 0:
		f.shape = nested
	case f.temporal || isDuration || isInterval(leaf.Type()):
		f.shape = times
	case f.number == nil:
		f.shape = words
	}
	return f
}

// isInterval reports whether a type is the durations of DuckDB and Hive, which have only the older kind of annotation.
func isInterval(t parquet.Type) bool {
	converted := t.ConvertedType()
	return converted != nil && *converted == deprecated.Interval
}

// onlyLeaf returns the values of a column that has no branches, or nil.
func onlyLeaf(column *parquet.Column) *parquet.Column {
	for column != nil && len(column.Columns()) == 1 {
		column = column.Columns()[0]
	}
	if column == nil || !column.Leaf() {
		return nil
	}
	return column
}

// eachLength calls visit with the length of each row's vector, or 0 if it has none.
func (f field) eachLength(rows int, visit func(row, length int)) error {
	sizes, err := f.spark.sparseSizes(rows)
	if err != nil {
		return err
	}
	return eachRow(f.leaf, rows, func(row int, values []parquet.Value) error {
		if sizes != nil && sizes[row] > 0 {
			visit(row, sizes[row])
		} else {
			visit(row, len(values))
		}
		return nil
	})
}

// fillVectors writes each row's vector into the place that into gives for it. A row without one is left as it is.
func (f field) fillVectors(rows int, into func(row int) []float32) error {
	sizes, err := f.spark.sparseSizes(rows)
	if err != nil {
		return err
	}
	counts := make([]int, len(sizes))
	err = eachRow(f.leaf, rows, func(row int, values []parquet.Value) error {
		vector := into(row)
		if len(values) > len(vector) {
			return format.Damaged("row %d has more values than its size", row+1)
		}
		for j, value := range values {
			vector[j] = f.float32(value)
		}
		if sizes != nil {
			counts[row] = len(values)
		}
		return nil
	})
	if err != nil || sizes == nil {
		return err
	}
	// The values of a sparse vector now lie at its start. Move them to their places.
	var entries []float32
	return eachRow(f.spark.indices, rows, func(row int, indices []parquet.Value) error {
		if sizes[row] == 0 {
			return nil
		}
		vector := into(row)
		entries = append(entries[:0], vector[:counts[row]]...)
		clear(vector)
		if len(indices) != len(entries) {
			return format.Damaged("row %d has %d values and %d indices", row+1, len(entries), len(indices))
		}
		for i, index := range indices {
			if index.Int32() < 0 || int(index.Int32()) >= len(vector) {
				return format.Damaged("row %d has an index outside its vector", row+1)
			}
			vector[index.Int32()] = entries[i]
		}
		return nil
	})
}

// sparkVector is how Spark ML stores a vector. Only a sparse one has a size and indices.
type sparkVector struct{ size, indices, values *parquet.Column }

func asSparkVector(column *parquet.Column) *sparkVector {
	v := &sparkVector{onlyLeaf(column.Column("size")), onlyLeaf(column.Column("indices")), onlyLeaf(column.Column("values"))}
	if len(column.Columns()) != 4 || column.Column("type") == nil || v.size == nil || v.indices == nil || v.values == nil ||
		v.size.MaxRepetitionLevel() != 0 || v.values.MaxRepetitionLevel() != 1 || newDecoder(v.values.Type()).number == nil {
		return nil
	}
	return v
}

// sparseSizes returns the size of each row's vector if it is sparse, and 0 otherwise. It returns nil for a nil v.
func (v *sparkVector) sparseSizes(rows int) ([]int, error) {
	if v == nil {
		return nil, nil
	}
	sizes := make([]int, rows)
	return sizes, eachRow(v.size, rows, func(row int, values []parquet.Value) error {
		if sizes[row] = max(int(values[0].Int32()), 0); sizes[row] > format.MaxFeatures {
			return errLongList
		}
		return nil
	})
}

var nan = float32(math.NaN())

func inColumn(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("column %q: %w", name, err)
}

package run

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/npy"
	"github.com/facetclust/facet/internal/load/arrange"
)

// arraysSuffix ends the name of an input that is arrays as JSON.
const arraysSuffix = ".arrays.json"

// arrays is a dataset.Data that the Python package had in memory. It says all that the loader would have to
// guess, and gives NumPy files the names that they cannot hold. The package brings its own binary, so this
// is no stored format: python/facetclust/_transport.py writes it, and the two change together.
type arrays struct {
	IDs        []string            `json:"ids"`
	Views      []arrayView         `json:"views"`
	Batches    []string            `json:"batches"`
	Covariates []dataset.Covariate `json:"covariates"`
	// Survival has a negative time where the time or the event is unknown, since JSON has no NaN.
	Survival *dataset.Survival `json:"survival"`
}

type arrayView struct {
	dataset.Schema
	// File lies beside the JSON, and holds one matrix, dense or sparse.
	File string `json:"file"`
	// Rows holds each sample's row of the matrix, or arrange.Absent. Nil means that they are in line already.
	Rows []int `json:"rows"`
}

// OrArrays returns a Reader that also takes arrays from the Python package. model is nil for a fit.
func OrArrays(read Reader, model []dataset.Schema) Reader {
	return func(ctx context.Context, paths []string, options dataset.Options) (*dataset.Data, error) {
		if len(paths) != 1 || !strings.HasSuffix(paths[0], arraysSuffix) {
			return read(ctx, paths, options)
		}
		if !reflect.ValueOf(options).IsZero() {
			return nil, fault.Usage.Errorf("%s says how it is read: leave out the options for reading", paths[0])
		}
		return readArrays(paths[0], model)
	}
}

func readArrays(path string, model []dataset.Schema) (*dataset.Data, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var a arrays
	if err := json.Unmarshal(text, &a); err != nil {
		return nil, format.InFile(path, err)
	}
	data := &dataset.Data{IDs: a.IDs, Batches: a.Batches, Covariates: a.Covariates, Survival: a.Survival}
	var schemas []dataset.Schema
	for _, v := range a.Views {
		view, err := v.read(filepath.Dir(path), numericMarks(model))
		if err != nil {
			return nil, err
		}
		v.Columns = view.Columns()
		data.Views, schemas = append(data.Views, view), append(schemas, v.Schema)
	}
	if err := a.settleFacts(data.Samples()); err != nil {
		return nil, format.InFile(path, err)
	}
	// Matched with itself, the data is checked, has its gaps filled, and takes its kinds and categories.
	if data, err = data.Match(schemas); err != nil || model == nil {
		return data, err
	}
	// Predict fills the gaps again, with the means of the training data, and says so.
	data.Warnings = nil
	return data, nil
}

// settleFacts checks the lengths that dataset.Data does not, and marks the unknown times.
func (a arrays) settleFacts(samples int) error {
	if slices.ContainsFunc(a.Covariates, func(c dataset.Covariate) bool { return len(c.Values) != samples }) ||
		a.Survival != nil && (len(a.Survival.Times) != samples || len(a.Survival.Events) != samples) {
		return format.Damaged("the covariates do not describe %d samples", samples)
	}
	for i := 0; a.Survival != nil && i < samples; i++ {
		if a.Survival.Times[i] < 0 {
			a.Survival.Times[i] = math.NaN()
		}
	}
	return nil
}

func (v arrayView) read(dir string, marks []float32) (dataset.View, error) {
	view := dataset.View{Name: v.Name, Features: v.Features}
	if err := checkChoice("Options.Kind", string(v.Kind), Kinds()...); err != nil {
		return view, err
	}
	variables, err := npy.Read(filepath.Join(dir, v.File))
	if err != nil {
		return view, err
	}
	if len(variables) != 1 || variables[0].Numbers == nil {
		return view, fault.Input.Errorf("%s is not one matrix", v.File)
	}
	values := variables[0].Numbers
	rows, _ := values.Dims()
	for _, row := range v.Rows {
		if row < arrange.Absent || row >= rows {
			return view, fault.Input.Errorf("%s has no row %d", v.File, row)
		}
		view.Present = append(view.Present, row != arrange.Absent)
	}
	if v.Rows != nil {
		values = arrange.PickRows(values, v.Rows)
	}
	if !slices.Contains(view.Present, false) {
		view.Present = nil
	}
	if view.Values = values; marks != nil {
		view.Values = arrange.Edit(values, func(row []float32) {
			for j, x := range row {
				if slices.Contains(marks, x) {
					row[j] = float32(math.NaN())
				}
			}
		})
	}
	return view, nil
}

// numericMarks lists the numbers that stood for a missing value in the files that a model was fitted on.
func numericMarks(model []dataset.Schema) (marks []float32) {
	for _, view := range model {
		for _, mark := range view.NA {
			if x, err := strconv.ParseFloat(strings.TrimSpace(mark), 32); err == nil {
				marks = append(marks, float32(x))
			}
		}
	}
	return marks
}

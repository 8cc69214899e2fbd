package dataset

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

func column(values ...float32) Matrix { return matrix.Dense{Rows: len(values), Cols: 1, Data: values} }

func TestValidate(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(-1))
	for want, d := range map[string]Data{
		"no views":                                  {},
		"view 1 has no values":                      {Views: []View{{}}},
		"is empty":                                  {Views: []View{{Values: column()}}},
		"has 2 rows but view 2 has 1":               {Views: []View{{Values: column(1, 2)}, {Values: column(1)}}},
		"2 rows but 1 presence flags":               {Views: []View{{Values: column(1, 2), Present: []bool{true}}}},
		"1 columns but 2 feature names":             {Views: []View{{Values: column(1), Features: []string{"a", "b"}}}},
		"1 samples but 2 ids":                       {Views: []View{{Values: column(1)}}, IDs: []string{"a", "b"}},
		"1 samples but 2 labels":                    {Views: []View{{Values: column(1)}}, Labels: []string{"a", "b"}},
		"sample 2 has no view":                      {Views: []View{{Values: column(1, 2), Present: []bool{true, false}}}},
		"sample 2, column 1: the value is infinite": {Views: []View{{Values: column(1, inf)}}},
		"the value is NaN":                          {Views: []View{{Values: column(nan)}}},
	} {
		if err := d.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	hidden := Data{Views: []View{{Values: column(nan), Present: []bool{false}}, {Values: column(1)}}}
	if err := hidden.Validate(); err != nil {
		t.Errorf("an absent row counts: %v", err)
	}
}

func TestConstructors(t *testing.T) {
	dense, errDense := NewDense(2, 2, []float32{0, 1, 2, 0})
	copied, errCopied := FromRows([][]float64{{0, 1}, {2, 0}})
	sparse, errSparse := NewSparse(2, 2, []int{0, 1, 2}, []int32{1, 0}, []float32{1, 2})
	d := &Data{Views: []View{{Values: dense}, {Values: copied}, {Values: sparse}}}
	outcome{data: "[0 1][2 0] [0 1][2 0] [0 1][2 0]"}.check(t, d, errors.Join(errDense, errCopied, errSparse), render)

	refused := func(_ Matrix, err error) bool { return err != nil }
	if at := slices.Index([]bool{
		refused(NewDense(2, 2, make([]float32, 5))),
		refused(FromRows([][]float32{{1}, {1, 2}})),
		refused(NewSparse(2, 2, []int{0, 1}, []int32{0}, []float32{1})),
		refused(NewSparse(2, 2, []int{0, 2, 1}, []int32{0}, []float32{1})),
		refused(NewSparse(1, 2, []int{0, 1}, []int32{2}, []float32{1})),
		refused(NewSparse(1, 2, []int{0, 1}, nil, []float32{1})),
	}, false); at >= 0 {
		t.Errorf("bad matrix %d was accepted", at)
	}
}

func TestHide(t *testing.T) {
	const n = 6000
	values := matrix.New(n, 1)
	d := &Data{Views: []View{{Values: values}, {Values: values}, {Values: values}}}
	hide := func(d *Data, rate float64, seed uint64) *Data {
		hidden, err := d.Hide(rate, seed)
		if err != nil {
			t.Fatal(err)
		}
		return hidden
	}
	hidden := hide(hide(d, 0.2, 1), 0.5, 2)
	subsets := make(map[[3]bool]int)
	for i := range n {
		subsets[[3]bool{hidden.Views[0].Has(i), hidden.Views[1].Has(i), hidden.Views[2].Has(i)}]++
	}
	if whole := subsets[[3]bool{true, true, true}]; whole != n/2 || subsets[[3]bool{}] != 0 || len(subsets) != 7 {
		t.Errorf("the subsets are %v", subsets)
	}
	for subset, count := range subsets {
		if slices.Contains(subset[:], false) && math.Abs(float64(count)-n/12) > 80 {
			t.Errorf("%d samples keep %v, want about %d", count, subset, n/12)
		}
	}
	if !d.Complete() || hidden.Complete() {
		t.Error("Hide must change the copy, and only the copy")
	}
	if first := render(hide(d, 0.5, 1)); first != render(hide(d, 0.5, 1)) || first == render(hide(d, 0.5, 2)) {
		t.Error("the seed alone must decide what is hidden")
	}
	for _, rate := range []float64{-0.1, 0.4, 1.1, math.NaN()} {
		if _, err := hidden.Hide(rate, 1); err == nil {
			t.Errorf("a rate of %g was accepted for data that is half incomplete", rate)
		}
	}
	if _, err := (&Data{Views: d.Views[:1]}).Hide(0.5, 1); err == nil {
		t.Error("a sample's only view was hidden")
	}
}

func TestMatchByPosition(t *testing.T) {
	d := &Data{Views: []View{{Values: column(1)}, {Values: column(2)}}}
	want := []Schema{{Name: "a", Columns: 1}, {Name: "b", Columns: 1}}
	matched, err := d.Match(want)
	outcome{data: "a[1] b[2]"}.check(t, matched, err, render)

	d.Views = d.Views[1:]
	matched, err = d.Match(want)
	outcome{err: "cannot tell which"}.check(t, matched, err, render)
}

func TestLoadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(ctx, writeFiles(t, "a.csv: x / 1"), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

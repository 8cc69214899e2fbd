package format

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/facetclust/facet/fault"
)

func TestElementsRefusesImpossibleShapes(t *testing.T) {
	for _, shape := range [][]int{{-1, 2}, {math.MaxInt, 2}, {0, math.MaxInt, 2}, make([]int, MaxAxes+1)} {
		if count, err := Elements(shape...); err == nil {
			t.Errorf("Elements(%v) = %d, want an error", shape, count)
		}
	}
	for want, shape := range map[int][]int{0: {5, 0}, 1: {}, 24: {2, 3, 4}} {
		if count, err := Elements(shape...); count != want || err != nil {
			t.Errorf("Elements(%v) = %d, %v, want %d", shape, count, err, want)
		}
	}
}

func TestCheckMatrixAllowsEitherOrientation(t *testing.T) {
	if CheckMatrix(MaxSamples, MaxFeatures) != nil || CheckMatrix(MaxFeatures, MaxSamples) != nil {
		t.Error("a matrix at the limits was refused")
	}
	if CheckMatrix(1, MaxSamples+1) == nil || CheckMatrix(MaxFeatures+1, MaxFeatures+1) == nil {
		t.Error("a matrix past the limits was accepted")
	}
}

func TestCheckStoredNamesBothSizes(t *testing.T) {
	if err := CheckStored(48, 8, 2, 3); err != nil {
		t.Error(err)
	}
	err := CheckStored(47, 8, 2000, 3000)
	if err == nil || !strings.Contains(err.Error(), "promises 48 MB where the file holds at most 47 bytes") {
		t.Errorf("got %v", err)
	}
}

func TestBudgetAddsUpReservations(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100e6))
	budget := NewBudget()
	if count, err := budget.Reserve(4, 15e3, 1e3); count != 15e6 || err != nil {
		t.Fatalf("the first 60 MB: %d, %v", count, err)
	}
	_, err := budget.Reserve(4, 15e3, 1e3)
	if err == nil || !strings.Contains(err.Error(), "need 60 MB of memory and 40 MB is left") {
		t.Fatalf("the second 60 MB: %v", err)
	}
	budget.Release(60e6)
	if _, err := budget.Reserve(4, 15e3, 1e3); err != nil {
		t.Fatalf("after a release: %v", err)
	}
}

func TestBudgetIsBoundedByTheMachine(t *testing.T) {
	if _, err := NewBudget().Reserve(4, MaxSamples, 100*MaxFeatures); err == nil {
		t.Error("four petabytes were granted")
	}
}

func TestErrorsKeepTheirKindBehindThePath(t *testing.T) {
	for cause, want := range map[error]fault.Kind{
		errors.New("odd"):            fault.Input,
		Damaged("short"):             fault.Input,
		CheckMatrix(1, MaxSamples+1): fault.Limit,
		&fs.PathError{Err: io.EOF}:   fault.File,
	} {
		if err := InFile("a.npy", cause); fault.KindOf(err) != want || err.Error() != "a.npy: "+cause.Error() {
			t.Errorf("got %q of kind %s, want kind %s", err, fault.KindOf(err), want)
		}
	}
}

func TestCheckInflation(t *testing.T) {
	budget := NewBudget()
	for _, c := range []struct {
		deflated, inflated int64
		want               string
	}{
		{1e8, 1e10, ""},
		{100, 1e6, "cannot hold"},
		{100, -1, "cannot hold"},
		{6e5, 6e8, ""},
		{6e5, 6e8, "decompression bomb"},
	} {
		err := budget.CheckInflation(c.deflated, c.inflated)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d to %d bytes: got %v, want %q", c.deflated, c.inflated, err, c.want)
		}
	}
}

package xlsx

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/tabletest"
)

func TestEachVisibleSheetIsATable(t *testing.T) {
	tables, err := Read("testdata/book.xlsx", format.TableOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, table := range tables {
		got = append(got, table.Sheet+": "+tabletest.Describe(table))
	}
	want := []string{
		`plain: id=["007" "Zoë"] x=[0.123456 NaN] y=[NaN 1.234]`,
		`report: id=["a" "b"] x=[1 2]`,
		`formats: id=["007"] day=["2024-01-02"] share=[0.256]`,
		`typed: id=["a" "b" "c"] x=[1.5 2.25 2]`,
		`doubtful: id=["a" "b" "c"] x=!row 3:1.234`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	wantNotes := []string{`left out the sheet "empty", which has no rows of data`, `left out the hidden sheet "hidden"`}
	if !slices.Equal(tables[0].Notes, wantNotes) {
		t.Errorf("the notes are %q, want %q", tables[0].Notes, wantNotes)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	_, err := Read("testdata/make.py", format.TableOptions{})
	if err == nil || !strings.HasPrefix(err.Error(), "testdata/make.py: cannot open the workbook") {
		t.Errorf("got %v, want an error that names the file", err)
	}
}

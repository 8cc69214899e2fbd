package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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

func TestASheetCutShortIsRefused(t *testing.T) {
	book, err := zip.OpenReader("testdata/book.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	parts := fstest.MapFS{}
	for _, part := range book.File {
		content, err := fs.ReadFile(book, part.Name)
		if err != nil {
			t.Fatal(err)
		}
		parts[part.Name] = &fstest.MapFile{Data: content}
	}
	sheet := parts["xl/worksheets/sheet1.xml"]
	sheet.Data = sheet.Data[:bytes.LastIndex(sheet.Data, []byte("<row"))]

	var cut bytes.Buffer
	archive, path := zip.NewWriter(&cut), filepath.Join(t.TempDir(), "cut.xlsx")
	if err := errors.Join(archive.AddFS(parts), archive.Close(), os.WriteFile(path, cut.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, format.TableOptions{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v, want an error that says the file is cut short", err)
	}
}

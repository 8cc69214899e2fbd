package load

import (
	"fmt"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
)

// input is what the files hold, whatever it is wanted for.
type input struct {
	// paths gives the order of the files, which is that of the views.
	paths      []string
	sheets     []*sheet
	containers []container
	// blocks and annotations start as the parts of files whose format says what each part is.
	blocks      []*block
	annotations []*annotation
	// viewless is the error for a file that can hold no view. It does not matter to a file of labels.
	viewless error
	mapped   arrange.Files
}

// container is a file of named arrays.
type container struct {
	file
	variables []format.Variable
}

func (l *loader) readVariables(f file, read func(string) ([]format.Variable, error)) error {
	variables, err := read(f.path)
	for _, v := range variables {
		l.mapped = append(l.mapped, arrange.FilesOf(v.Numbers)...)
	}
	l.containers = append(l.containers, container{f, variables})
	return err
}

func (l *loader) readTables(f file, read func(string, format.TableOptions) ([]format.Table, error)) error {
	readAs := func(options format.TableOptions) ([]format.Table, error) {
		tables, err := read(f.path, options)
		for _, t := range tables {
			l.marks.blank(t.Numbers)
		}
		return tables, err
	}
	options := l.tableOptions(f.path)
	tables, err := readAs(options)
	if err != nil {
		return err
	}
	for _, t := range tables {
		s := &sheet{Table: t, file: f, name: f.name, origin: f.path, options: options, read: readAs}
		if len(tables) > 1 {
			s.name, s.origin = f.nameOf(t.Sheet), fmt.Sprintf("%s: sheet %q", f.path, t.Sheet)
		}
		if l.dropsVariable(t.Sheet) {
			continue
		}
		for _, note := range t.Notes {
			l.decide("%s: %s", s.origin, note)
		}
		if err := l.dropColumns(s); err != nil {
			return err
		}
		l.sheets = append(l.sheets, s)
	}
	return nil
}

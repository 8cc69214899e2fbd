package load

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/expect"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/delimited"
	"github.com/facetclust/facet/internal/format/discover"
	"github.com/facetclust/facet/internal/format/matlab"
	"github.com/facetclust/facet/internal/format/mtx"
	"github.com/facetclust/facet/internal/format/npy"
	"github.com/facetclust/facet/internal/format/xlsx"
	"github.com/facetclust/facet/internal/layout"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/naming"
	"github.com/facetclust/facet/internal/seq"
)

// Input is what some files hold.
type Input struct {
	// sources may hold views, and beside holds the further files that describe the samples.
	sources, beside []source
	model           expect.Model
	mapped          arrange.Files
}

// source is a table, a file of arrays, a single-cell file or a matrix from memory.
type source interface {
	about() *file
	// cut divides the source as a layout says. It changes nothing.
	cut(layout.Input, expect.Model) (parts, error)
}

// file is what is known of any source. It may lie in a folder, in several files, or on a sheet.
type file struct {
	path, sheet string
	// name is the file's name less its extension. view names the source's view if it has one, and origin the source in a message.
	name, view, origin string
	// alone says that this is the only input, so that names within it need no prefix.
	alone, beside bool
	// stated is the layout that the source was read by, and saved says that this is all of it, from Options.Layout.
	stated layout.Input
	saved  bool
	notes
}

func (f *file) about() *file { return f }

// nameOf names a view that is one part of the file.
func (f *file) nameOf(part string) string {
	if f.alone {
		return part
	}
	return f.name + "." + part
}

var errMisfit = errors.New("does not fit")

// misfit is the error for keys of a layout that name no part of the source.
func (f *file) misfit(field string, keys ...string) error {
	return fault.Input.Errorf("%s = %s %w %s, which has no such part: correct the layout, or save it again", field, naming.Examples(keys), errMisfit, f.origin)
}

// reader gathers sources.
type reader struct {
	*settings
	*Input
}

// Read reads the files, and those that the options name as describing the samples. Even with an error it returns
// what has been read, whose mapped files the caller closes.
func Read(ctx context.Context, paths []string, options Options) (*Input, error) {
	s, err := options.settle()
	if err != nil {
		return new(Input), err
	}
	r := reader{s, &Input{model: s.Model}}
	if len(paths) == 0 {
		return r.Input, fault.Usage.Errorf("no input: give one file that holds the views, or one file a view")
	}
	known := slices.Clone(paths)
	for _, request := range s.asked.all() {
		if request.path != "" && !slices.ContainsFunc(known, request.isIn) {
			known = append(known, request.path)
			if err := r.open(ctx, []string{request.path}, true); err != nil {
				return r.Input, err
			}
		}
	}
	return r.Input, r.open(ctx, paths, false)
}

func (r reader) open(ctx context.Context, paths []string, beside bool) error {
	inputs, err := discover.Inputs(paths)
	if err != nil {
		return err
	}
	for _, in := range inputs {
		f, before := file{path: in.Path, name: in.Name, view: in.Name, origin: in.Path, alone: len(inputs) == 1, beside: beside}, len(r.sources)
		if err := inTurn(ctx, func() error { return r.read(in, r.onSheet(f, "")) }); err != nil {
			return err
		}
		if r.Layout != nil && !beside && !slices.ContainsFunc(r.sources[before:], func(s source) bool { return s.about().saved }) {
			return fault.Input.Errorf("the layout %w %s, since its inputs are %s: correct the key file or sheet, or read without %v",
				errMisfit, in.Path, naming.Examples(seq.Map(r.Layout.Inputs, func(in layout.Input) string { return joinPath(in.File, in.Sheet) })), layoutOption)
		}
	}
	return nil
}

func (r reader) read(in discover.Input, f file) error {
	switch in.Format {
	case discover.Excel:
		return r.readTables(f, xlsx.Read)
	case discover.Parquet:
		return r.readParquet(f, in.Parts)
	case discover.MATLAB:
		return r.readVariables(f, matlab.Read)
	case discover.NumPy:
		return r.readVariables(f, npy.Read)
	case discover.MatrixMarket:
		return r.readVariables(f, mtx.Read)
	case discover.Tenx:
		m, err := in.Files.Read()
		if err != nil {
			return err
		}
		return r.addCounts(f, m)
	case discover.AnnData:
		return r.readAnnData(f)
	case discover.HDF5:
		return r.readHDF5(f)
	case discover.Handover:
		return r.readHandover(f)
	}
	return r.readTables(f, delimited.Read)
}

// onSheet returns the file with what Options.Layout says of one of its sheets, or of all of it for "".
func (r reader) onSheet(f file, sheet string) file {
	if r.Layout != nil {
		saved := r.Layout.Inputs
		if f.beside {
			saved = r.Layout.Beside
		}
		f.stated, f.saved = layout.Find(saved, f.path, sheet)
	}
	f.sheet, f.stated.File, f.stated.Sheet = sheet, f.path, sheet
	return f
}

func (r reader) add(s source) {
	if s.about().beside {
		r.beside = append(r.beside, s)
	} else {
		r.sources = append(r.sources, s)
	}
}

func (r reader) readVariables(f file, read func(string) ([]format.Variable, error)) error {
	variables, err := read(f.path)
	for _, v := range variables {
		r.mapped = append(r.mapped, arrange.FilesOf(v.Numbers)...)
	}
	r.add(&container{f, variables})
	return err
}

func (r reader) readTables(f file, read func(string, format.TableOptions) ([]format.Table, error)) error {
	readAs := func(options format.TableOptions) ([]format.Table, error) {
		tables, err := read(f.path, options)
		for _, t := range tables {
			r.marks.blank(t.Numbers)
		}
		return tables, err
	}
	producers := make(map[string]layout.Producer)
	options := r.tableOptions(f)
	options.Adapt = func(o *format.TableOptions, sheet string, head iter.Seq2[int, []string]) {
		if on := r.onSheet(f, sheet); on.saved {
			frame(o, on.stated)
		} else {
			producers[sheet] = producerAtTop(head)
			frame(o, producers[sheet].Input)
		}
	}
	tables, err := readAs(options)
	for i := 0; err == nil && i < len(tables); i++ {
		t := &table{file: r.onSheet(f, tables[i].Sheet), Table: tables[i], framedBy: producers[tables[i].Sheet], options: options, read: readAs}
		if len(tables) > 1 {
			t.view, t.origin = f.nameOf(t.sheet), fmt.Sprintf("%s: sheet %q", f.path, t.sheet)
		}
		if r.Layout == nil || t.saved || f.beside {
			r.add(t)
		}
	}
	return err
}

// tableOptions tells a reader which cells are likely to be wanted as typed, which saves a second reading.
func (r reader) tableOptions(f file) format.TableOptions {
	options, asked, categories := r.table, r.asked.namesIn(f), r.CategoriesOf("")
	wanted, whole := naming.Set(slices.Concat(asked, []string{r.IDColumn, f.stated.IDs}, f.stated.Annotations, f.stated.Words)), f.beside && r.asked.takesAll(f.path)
	delete(wanted, "")
	options.Verbatim = func(position int, name string) bool {
		return whole || f.beside && position < fewColumns || wanted[naming.Canonical(name)] || wanted[strconv.Itoa(position+1)] ||
			categories[naming.Canonical(name)].Levels != nil || format.HeadingOf(name) != format.Unknown || naming.Means(name, naming.LabelName)
	}
	// A table with samples in columns has its labels in a row.
	if options.TextRows = rowNames(asked, r.Drop); !f.saved {
		options.TextRows = append(options.TextRows, "label", "labels", "class", "Label", "Labels", "Class")
	}
	frame(&options, f.stated)
	return options
}

// rowNames returns the keys that may name a row by its first cell. A number could be the start of any row.
func rowNames(keys ...[]string) []string {
	return seq.Filter(slices.Concat(keys...), func(key string) bool { return naming.Letters(key) != "" && key != lastColumn })
}

// frame tells a reader where a layout has the table.
func frame(o *format.TableOptions, in layout.Input) {
	if o.Header == format.DetectHeader {
		o.Header = headers[in.Header]
	}
	if o.Decimal == 0 {
		o.Decimal = decimals[in.Decimal]
	}
	if in.Separator != "" {
		o.Separator = in.Separator[0]
	}
	if in.Comments != nil {
		o.IsComment = layout.Matcher(in.Comments...)
	}
	o.FirstRow, o.NA = in.FirstRow, slices.Concat(o.NA, parseMarks(in.Missing).words)
	o.TextRows = slices.Concat(o.TextRows, rowNames(in.AnnotationRows, in.LeftOutRows))
}

// producerAtTop looks among the first rows for a known producer's header, and returns what a reader must know of that producer.
func producerAtTop(head iter.Seq2[int, []string]) layout.Producer {
	var numbers []int
	var rows [][]string
	for number, row := range head {
		numbers, rows = append(numbers, number), append(rows, row)
	}
	for i := range len(rows) - 1 {
		if p, known := layout.Recognise("", rows[i], rows[i+1][:1], rows[:i]); known && (p.Has != nil || p.Comments != nil) {
			return layout.Producer{Input: layout.Input{Producer: p.Producer, FirstRow: numbers[i], Header: "yes", Comments: p.Comments, Missing: p.Missing}}
		}
	}
	return layout.Producer{}
}

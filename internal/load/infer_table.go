package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/layout"
	"github.com/facetclust/facet/internal/naming"
	"github.com/facetclust/facet/internal/seq"
)

// fewColumns is the width up to which any column of a table beside the input may be wanted. A wider one is features.
const fewColumns = 50

// draft is a table whose columns are being sorted into ids, annotations and values.
type draft struct {
	sheet
	item     *item
	entry    *layout.Input
	producer layout.Producer
	roles    []role
	// id is the column of ids, and index one that only numbers the rows beside it. Either may be absent.
	id, index int
	// idIsStated says that an option, a layout or a producer has named the ids, and keepIsStated the values.
	idIsStated, keepIsStated bool
	// axis is the way that an option or a producer says that the samples run.
	axis Axis
	// keys holds the columns that may yet prove to be the ids, and keysByName those whose names say something, by their folded names.
	keys       []int
	keysByName map[string]int
	// remarks holds the columns of text that are no features, and rowOfWords the error that a row of text is, should the rows be the samples.
	remarks    []int
	rowOfWords error
}

// others returns the columns, besides the ids, whose role is open.
func (d *draft) others() []int {
	return seq.Positions(len(d.roles), func(j int) bool { return d.roles[j] == open && j != d.id && j != d.index })
}

// isNarrow reports whether the table has one column beside its ids, and those that are left out.
func (d *draft) isNarrow() bool { return len(d.others())+len(having(d.roles, annotated)) <= 1 }

// candidates returns those of the others that the layout's values may mean.
func (d *draft) candidates() []int {
	if !d.keepIsStated {
		return d.others()
	}
	kept, _ := layout.Select(d.names(), d.entry.Values)
	return seq.Filter(d.others(), func(j int) bool { return kept[j] })
}

func (d *draft) setID(j int) {
	if d.id != absent && d.roles[d.id] == identifying {
		d.roles[d.id] = omitted
	}
	d.id = j
}

// inferTable settles a table as far as it can be settled alone.
func (f *inference) inferTable(it *item, t *table) (waits bool, err error) {
	d := &draft{sheet: sheet{table: t}, item: it, entry: &it.entry, roles: make([]role, len(t.Columns)), id: absent, index: absent}
	it.draft = d
	if t.saved {
		d.roles, err = t.rolesUnder(it.entry)
		d.id, d.idIsStated = slices.Index(d.roles, identifying), true
	} else {
		f.reportFormat(t)
		err = f.recognise(d)
	}
	if t.Separator != 0 {
		it.entry.Separator = string(rune(t.Separator))
	}
	if t.FirstRow > 0 {
		it.entry.FirstRow, it.entry.Header = t.FirstRow, map[bool]string{true: "yes", false: "no"}[t.HasHeader]
		it.entry.Decimal = map[bool]string{true: "comma", false: "point"}[t.DecimalComma]
	}
	if err != nil {
		return false, err
	}
	if err := cmp.Or(f.stateColumns(d), f.stateIDs(d), f.stateLong(d)); err != nil {
		return false, err
	}
	switch {
	case t.saved:
		return false, f.amendSaved(d)
	case it.describes:
		return false, f.inferAnnotations(d)
	case d.isRefused():
		return false, fault.Input.Errorf("%s is a table as %s writes it, which is no view: %s", t.origin, d.producer.Producer, d.producer.Refusal)
	}
	f.findIDColumn(d)
	if err := f.findLong(d); err != nil || d.entry.Long == nil {
		return true, err
	}
	return false, f.inferLong(d)
}

// isRefused reports whether the table is one that its producer says is no view. Samples may have been added to the columns that it leaves out.
func (d *draft) isRefused() bool {
	hasSamples := d.producer.LeftOut != nil && slices.ContainsFunc(d.others(), func(j int) bool { return j > 0 && d.Columns[j].Number >= 0 })
	return d.producer.Refusal != "" && !d.keepIsStated && d.entry.Long == nil && !hasSamples
}

func (f *inference) reportFormat(t *table) {
	for i := 0; i < len(t.Notes) && !t.beside; i++ {
		f.decide(fileFormat, "%s: %s", t.origin, t.Notes[i])
	}
	if t.HeaderDoubt != "" && !t.beside {
		f.decide(fileFormat, "%s: %s; if that is wrong, use %v", t.origin, t.HeaderDoubt, headerOption.Is(map[bool]string{true: "no", false: "yes"}[t.HasHeader]))
	}
}

// recognise starts a draft from what is known of its table's producer.
func (f *inference) recognise(d *draft) (err error) {
	var rows []string
	for _, c := range seq.Filter(d.Columns[:min(len(d.Columns), enoughKeys)], isWords) {
		rows = slices.Concat(rows, c.Text[:min(len(c.Text), enoughKeys)], c.Text[max(0, len(c.Text)-enoughKeys):])
	}
	p, known := layout.Recognise(d.path, d.names(), rows, d.Above)
	if !known {
		p = d.framedBy
	}
	p.File, p.Sheet, p.Comments = d.path, d.sheet.sheet, d.framedBy.Comments
	// A whole file of covariates has them in its rows if its samples are columns, and is still a view.
	if d.item.describes = d.item.describes && (d.beside || p.SamplesIn != Columns); d.item.describes {
		p.Long, p.LeftOutRows, p.LeftOutWhere, p.KeepWhere = nil, nil, nil, nil
	}
	d.producer, *d.entry, d.keepIsStated = p, p.Input, p.Values != nil
	if !d.beside {
		d.axis = cmp.Or(f.axisOf(d.view), p.SamplesIn)
	}
	chosen, _ := layout.Select(d.names(), p.LeftOut)
	for _, j := range seq.Where(chosen) {
		d.roles[j] = omitted
	}
	d.id, err = d.find("ids", p.IDs)
	if d.idIsStated = d.id != absent; p.Producer != "" {
		f.decide(knownProducer, "%s: read as %s writes it", d.origin, p.Producer)
	}
	if marks := parseMarks(p.Missing); marks.numbers != nil {
		f.decide(missingValues, "%s: %s marks a missing value", d.origin, naming.List(p.Missing))
	}
	return err
}

// stateColumns gives their roles to the columns that the options name.
func (f *inference) stateColumns(d *draft) error {
	asked := f.asked.namesIn(d.file)
	d.item.describes = d.item.describes || d.sheet.sheet != "" && slices.Contains(asked, d.sheet.sheet)
	if keys := f.matching(keepOption, f.Keep, d.view, d.names()...); keys != nil && !d.item.describes {
		d.entry.Values, d.keepIsStated = keys, true
		kept, _ := layout.Select(d.names(), keys)
		for j := range d.roles {
			if d.saved && d.roles[j] != annotated && d.roles[j] != identifying && (!kept[j] || d.roles[j] == omitted && !slices.Contains(d.entry.LeftOut, d.Columns[j].Name)) {
				d.roles[j] = map[bool]role{true: numbers, false: omitted}[kept[j]]
			}
		}
	}
	for _, name := range asked {
		j, err := d.column(strings.TrimPrefix(name, d.sheet.sheet+":"))
		if err != nil {
			return err
		}
		if j != absent && j != d.id {
			if d.roles[j], d.item.ranks[d.key(j)] = annotated, unlikely; d.Columns[j].Number >= 0 && !d.item.describes && !d.saved {
				f.decide(leftOut, "%s: column %s describes the samples, so it is not a feature", d.origin, d.title(j))
			}
		}
	}
	return f.dropColumns(d)
}

func (f *inference) dropColumns(d *draft) error {
	for i := 0; i < len(f.Drop) && !d.beside; i++ {
		key := strings.TrimPrefix(f.Drop[i], d.view+":")
		j, err := d.column(key)
		if err != nil {
			return err
		}
		dropped := []int{j}
		if j == absent {
			matches := layout.Matcher(key)
			if dropped = seq.Positions(len(d.Columns), func(j int) bool { return matches(d.Columns[j].Name) && !naming.NamesIDs(d.Columns[j].Name) }); dropped == nil {
				continue
			}
			d.entry.LeftOut = append(slices.Clip(d.entry.LeftOut), key)
		}
		for _, j := range dropped {
			if d.roles[j] = omitted; j == d.id {
				d.id = absent
			}
		}
		f.used[dropOption.Is(f.Drop[i])] = true
		f.decide(leftOut, "%s: dropped %s, %s", d.origin, naming.Counted(len(dropped), "column"), naming.FirstFew(seq.Map(dropped, d.title), 3))
	}
	return nil
}

// amendSaved finishes a table that has a saved layout, in which a kind from the options may turn annotations into words.
func (f *inference) amendSaved(d *draft) error {
	if kind := f.kindOfTable(d); readsWords(kind) && len(having(d.roles, words)) == 0 && !d.item.describes {
		for _, j := range having(d.roles, annotated) {
			if _, isAsked := d.item.ranks[d.key(j)]; !isAsked && d.mayHaveLevels(j, kind) && !naming.Means(d.Columns[j].Name, naming.LabelName) {
				d.roles[j] = words
			}
		}
	}
	if d.item.describes && !d.beside && f.Covariates+f.Batch != "" && d.entry.AnnotationRows == nil {
		for _, j := range having(d.roles, numbers, words) {
			d.roles[j] = annotated
		}
	}
	f.stateRows(d, d.id)
	return f.record(d)
}

// stateRows notes the rows that the options or the producer set aside. They are known by their cells in the given columns.
func (f *inference) stateRows(d *draft, byColumns ...int) {
	e, setAside := d.entry, seq.Map(d.TextRows, func(row []string) string { return row[0] })
	names := setAside
	for _, j := range byColumns {
		if j != absent && (len(f.Drop) > 0 || e.LeftOutRows != nil) {
			names = slices.Concat(names, d.cells(j))
		}
	}
	if !d.saved {
		// A condition that would leave no row is for another kind of the producer's tables.
		e.LeftOutRows = seq.Filter(e.LeftOutRows, func(key string) bool {
			n := len(seq.Filter(names, layout.Matcher(key)))
			return n > 0 && n < len(names)
		})
		maps.DeleteFunc(e.KeepWhere, func(column string, keys []string) bool {
			j, err := d.find("keep_where", column)
			return err != nil || !slices.ContainsFunc(d.cells(j), layout.Matcher(keys...))
		})
	}
	if !d.beside {
		// A pattern that has matched columns is not meant for rows too.
		keys := seq.Filter(rowNames(f.Drop), func(key string) bool { return !slices.Contains(e.LeftOut, strings.TrimPrefix(key, d.view+":")) })
		e.LeftOutRows = slices.Concat(e.LeftOutRows, f.matching(dropOption, keys, d.view, names...))
	}
	for _, name := range setAside {
		if !slices.Contains(e.LeftOutRows, name) && !slices.Contains(e.AnnotationRows, name) {
			e.AnnotationRows = append(slices.Clip(e.AnnotationRows), name)
		}
	}
}

// leaveRowsOut is stateRows for a table that is yet to be judged by its other rows.
func (f *inference) leaveRowsOut(d *draft, byColumns ...int) (err error) {
	f.stateRows(d, byColumns...)
	if d.sheet, err = d.rowsUnder(*d.entry, byColumns...); err != nil {
		return err
	}
	e := d.entry
	if n := d.Numbers.Rows - d.count() + len(seq.Filter(d.TextRows, func(row []string) bool { return slices.Contains(e.LeftOutRows, row[0]) })); n > 0 {
		by := slices.Concat(e.LeftOutRows, slices.Sorted(maps.Keys(e.LeftOutWhere)), slices.Sorted(maps.Keys(e.KeepWhere)))
		f.decide(leftOut, "%s: left out %s, by %s", d.origin, naming.Counted(n, "row"), naming.Examples(by))
	}
	for _, name := range seq.Filter(e.AnnotationRows, func(name string) bool { return !slices.Contains(d.producer.AnnotationRows, name) }) {
		f.decide(leftOut, "%s: row %q describes the samples, so it is not a feature; to score against it, use %v", d.origin, name, labelsOption.Is(name))
	}
	return nil
}

// record writes the draft into its layout, and cuts the table by that.
func (f *inference) record(d *draft) error {
	e, names := d.entry, d.names()
	if e.IDs = ""; d.id != absent && e.Long == nil {
		e.IDs, d.roles[d.id] = layout.Keys(names, d.id)[0], identifying
	}
	e.Annotations, e.Words = layout.Keys(names, having(d.roles, annotated)...), layout.Keys(names, having(d.roles, words)...)
	if len(having(d.roles, numbers, words)) == 0 || e.Long != nil {
		e.Values, e.LeftOut = nil, nil
		return f.cut(d.item)
	}
	if len(e.Values) == 0 {
		e.Values = []string{layout.All}
	}
	e.LeftOut = seq.Filter(e.LeftOut, func(key string) bool { return layout.IsPattern(key) && !slices.Contains(names, key) })
	kept, _ := layout.Select(names, e.Values)
	gone, _ := layout.Select(names, e.LeftOut)
	e.LeftOut = append(e.LeftOut, layout.Keys(names, seq.Filter(having(d.roles, open, omitted), func(j int) bool { return kept[j] && !gone[j] })...)...)
	return f.cut(d.item)
}

// inferAnnotations settles a table that only describes the samples.
func (f *inference) inferAnnotations(d *draft) error {
	f.findIDColumn(d)
	// With no features to be among, distinct integers at the start are ids.
	if j := d.leadingKeys(); j != absent && !d.idIsStated {
		d.id = j
	}
	if !d.idIsStated && len(d.Columns) > 1 {
		d.keys = seq.Filter(d.others(), func(j int) bool { return isWords(d.Columns[j]) && isKey(d.cells(j)) || d.mayBeKeys(j) })
		d.keys = slices.Concat(seq.Filter([]int{d.id}, func(j int) bool { return j != absent }), d.keys[:min(len(d.keys), 2*fewKeys)])
	}
	if err := d.keepText(append([]int{d.id}, d.keys...)...); err != nil {
		return err
	}
	whole := !d.beside || f.asked.takesAll(d.path)
	for _, j := range d.others() {
		if c := d.Columns[j]; c.Group == "" && d.producer.SamplesIn != Columns && (whole || len(d.Columns) <= fewColumns || isPlainText(c) || naming.Means(c.Name, naming.LabelName)) {
			d.roles[j] = annotated
		}
	}
	if !d.beside {
		f.warn(leftOut, "%s is named as describing the samples, so it is not a view; to keep its other columns as one, name only those that describe them", d.origin)
	}
	f.stateRows(d)
	return cmp.Or(d.checkOneTable(), f.record(d))
}

// maxWordRows bounds the rows of words in a table of numbers, each of which takes another reading.
const maxWordRows = 12

// setWordRowsAside takes out the rows that have words where every other row has numbers. They describe the samples if those are the columns.
func (d *draft) setWordRowsAside() error {
	if d.id != 0 || d.axis == Rows {
		return nil
	}
	for range maxWordRows {
		j := d.firstWordRow()
		if j == absent {
			break
		}
		if c := d.Columns[j]; d.rowOfWords == nil {
			d.rowOfWords = fault.Input.Errorf("%s: %s, column %s: %q is not a number: correct it; if it marks a missing value, use %v; if the samples are the columns, use %v",
				d.origin, c.NonNumber.Place, d.title(j), c.NonNumber.Value, naOption.Is(c.NonNumber.Value), samplesInOption.Is("columns"))
		}
		d.options.TextRows = append(slices.Clip(d.options.TextRows), d.cells(d.id)[d.Columns[j].NonNumber.Row])
		if err := d.reread(); err != nil {
			return err
		}
	}
	return nil
}

// firstWordRow returns a column whose first word lies in a row that has several words and no number, or absent.
func (d *draft) firstWordRow() int {
	others := seq.Filter(d.candidates(), func(j int) bool { return !d.describesFeatures(j) })
	spoilt := seq.Filter(others, func(j int) bool { return d.Columns[j].MostlyNumbers })
	if len(spoilt) < 2 {
		return absent
	}
	rowOf := func(j int) int { return d.Columns[j].NonNumber.Row }
	first := slices.MinFunc(spoilt, func(a, b int) int { return rowOf(a) - rowOf(b) })
	row := rowOf(first)
	hasNumber := func(j int) bool { return d.Columns[j].Number >= 0 && !isNaN(d.number(row, j)) }
	if slices.ContainsFunc(others, hasNumber) || 2*len(seq.Filter(spoilt, func(j int) bool { return rowOf(j) == row })) <= len(spoilt) {
		return absent
	}
	return first
}

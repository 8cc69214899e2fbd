package load

import (
	"context"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/source"
)

// A fact is a column or variable that the options name as describing the samples: their batch,
// a covariate or their survival. Wherever it lies, it is no feature.

// factRequest is the value of such an option, taken apart.
type factRequest struct {
	option fault.Option
	// names are columns or variables of the file at path, or of any input if path is "". Nil means all that the file has.
	names []string
	path  string
	// beside says that the file is not among the inputs, and file holds what it has.
	beside bool
	file   []*annotation
}

// factRequests holds nil for an option that is not given.
type factRequests struct{ batch, covariates, survival *factRequest }

// in returns the requests that concern an input file.
func (f factRequests) in(path string) []*factRequest {
	return filter([]*factRequest{f.batch, f.covariates, f.survival}, func(r *factRequest) bool {
		return r != nil && !r.beside && (r.path == "" || sameFile(path, r.path))
	})
}

// namesIn lists what is asked of an input file by name. A batch that a file of its own gives is no feature of the input either.
func (f factRequests) namesIn(path string) (names []string) {
	for _, r := range f.in(path) {
		names = append(names, r.names...)
	}
	if f.batch != nil && f.batch.beside {
		// The x or 0 that R and pandas write above a list says nothing of a feature x or 0.
		names = append(names, filter(annotationNames(f.batch.batchColumns(f.batch.file)), func(name string) bool { return len(letters(name)) > 1 })...)
	}
	return names
}

// takesAll reports whether all that describes the samples in an input file is asked for.
func (f factRequests) takesAll(path string) bool {
	return slices.ContainsFunc(f.in(path), func(r *factRequest) bool { return r.names == nil })
}

// findFactSources takes the options apart, and reads the files that are not among the inputs.
func (l *loader) findFactSources(ctx context.Context, inputs []string) error {
	f := &l.facts
	if l.Batch != "" && l.Batch != none {
		f.batch = newFactRequest(batchOption.Is(l.Batch), l.Batch, func(name string) []string { return []string{name} })
	}
	if l.Covariates != "" {
		f.covariates = newFactRequest(covariatesOption.Is(l.Covariates), l.Covariates, splitNames)
	}
	if l.Survival != "" {
		if f.survival = newFactRequest(survivalOption.Is(l.Survival), l.Survival, splitNames); len(f.survival.names) != 2 {
			return fault.Usage.Errorf("%v: name two columns, the time and the event, as TIME,EVENT", f.survival.option)
		}
	}
	for _, r := range []*factRequest{f.batch, f.covariates, f.survival} {
		if r == nil {
			continue
		}
		if r == f.survival && r.path == "" && f.covariates != nil && f.covariates.beside && len(answering(f.covariates.file, r.names[0])) > 0 {
			r.path, r.beside, r.file = f.covariates.path, true, f.covariates.file
		} else if r.beside = r.path != "" && !slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, r.path) }); r.beside {
			if err := r.read(ctx, l.forSideFiles()); err != nil {
				return err
			}
		}
	}
	return nil
}

// newFactRequest reads NAMES, FILE or FILE:NAMES.
func newFactRequest(option fault.Option, text string, split func(string) []string) *factRequest {
	r := &factRequest{option: option}
	if path, names, exists := source.Split("", text); exists {
		r.path, text = path, names
	}
	if text != "" {
		r.names = split(text)
	}
	return r
}

// splitNames reads a line of CSV, so that a name may hold a comma.
func splitNames(line string) []string {
	names, err := csv.NewReader(strings.NewReader(line)).Read()
	if err != nil {
		return []string{line}
	}
	return collect(names, strings.TrimSpace)
}

// read reads a file that is not among the inputs.
func (r *factRequest) read(ctx context.Context, options Options) error {
	l, err := newLoader(options)
	if err != nil {
		return err
	}
	l.facts.covariates = &factRequest{path: r.path}
	key := ""
	if len(r.names) > 0 {
		key = r.names[0]
	}
	if r.file, err = l.readAnnotations(ctx, r.path, key); err != nil {
		return err
	}
	// A file of arrays names its samples in an array too.
	ids := slices.IndexFunc(r.file, func(a *annotation) bool { return a.IDs == nil && namesIDs(a.name) })
	for _, a := range r.file {
		if a.rank == requested {
			a.aliases = append(a.aliases, key)
		}
		if ids >= 0 && a.IDs == nil && len(a.Classes) == len(r.file[ids].Classes) {
			a.IDs = r.file[ids].Classes
		}
	}
	return nil
}

func answering(annotations []*annotation, name string) []*annotation {
	return filter(annotations, func(a *annotation) bool { return a.name == name || slices.Contains(a.aliases, name) })
}

// setFactsAside takes the columns that are asked for out of a table. If all are, it annotates them and reports that the table is no view.
func (l *loader) setFactsAside(s *sheet) (whole bool, err error) {
	names := l.facts.namesIn(s.path)
	if l.facts.takesAll(s.path) || s.Sheet != "" && slices.Contains(names, s.Sheet) {
		l.warn("%s is named as describing the samples, so it is not a view; to keep its other columns as one, name only those that describe them", s.origin)
		return true, l.annotateSheet(s, true)
	}
	s.facts = make(map[int][]string)
	label, _ := s.column(l.labels.keyIn(s.path))
	for _, name := range names {
		j, err := s.column(name)
		if err != nil {
			return false, err
		}
		if j != absent {
			s.facts[j], s.dropped[j] = append(s.facts[j], name), j != label
			l.decide("%s: column %s describes the samples, so it is not a feature", s.origin, s.title(j))
		}
	}
	return false, nil
}

// annotateFacts adds the columns that were set aside. In a long table, sample is the column whose ids repeat.
func (l *loader) annotateFacts(s *sheet, sample int, long bool) {
	for _, j := range positions(len(s.Columns), func(j int) bool { return s.facts[j] != nil }) {
		a := s.fact(j)
		if a == nil {
			continue
		}
		if a.rank, a.aliases = unlikely, s.facts[j]; sample != absent {
			a.IDs = s.cells(sample)
		}
		if long {
			rows := s.bySample(j, sample)
			if a.IDs, a.Classes = pick(a.IDs, rows), pick(a.Classes, rows); rows == nil {
				a.problem = fault.Input.Errorf("%s: column %s differs between the rows of a sample, so it cannot describe the samples: correct it", s.origin, s.title(j))
			}
		}
		l.annotations = append(l.annotations, a)
	}
}

// fact is annotation for a column that may hold measurements, which it spells with a decimal point.
func (s *sheet) fact(j int) *annotation {
	a := s.annotation(j, false)
	if a == nil || s.Columns[j].Group != "" {
		return nil
	}
	for i, class := range a.Classes {
		if s.Columns[j].Number >= 0 && class != "" && !isInteger(class) {
			a.Classes[i] = className(s.number(i, j))
		}
	}
	if a.aliases = []string{s.Sheet}; a.rank == plausible {
		a.rank = unlikely
	}
	return a
}

// isFact reports whether a variable is asked for.
func (l *loader) isFact(b *block, v format.Variable) bool {
	return slices.Contains(l.facts.namesIn(b.path), v.Name) || l.facts.takesAll(b.path) && (v.Numbers == nil || b.isVector())
}

// variableFact returns a variable that is asked for. It is still the labels if its name says so.
func (b *block) variableFact(v format.Variable) *annotation {
	a := b.asLabels(v, unlikely).ranked(v.Cell)
	if a.rank == plausible {
		a.rank = unlikely
	}
	if a.problem != nil {
		a.problem = fault.Input.Errorf("%s: %v is not one value a sample, so it cannot describe the samples: name a vector", b.path, b)
	}
	return a
}

// candidates returns all that the request may mean.
func (l *loader) candidates(r *factRequest) []*annotation {
	if r.beside {
		return r.file
	}
	return filter(l.annotations, func(a *annotation) bool { return a.describesSamples() && (r.path == "" || sameFile(a.path, r.path)) })
}

// named returns the annotations that a name of the request means: one for each table that has it.
func (l *loader) named(r *factRequest, name string) ([]*annotation, error) {
	all := l.candidates(r)
	switch found := answering(all, name); {
	case len(found) > 0:
		return found, nil
	case r.path != "":
		return nil, fault.Input.Errorf("%v: %s has no column or variable %q; it has [%s]", r.option, r.path, name, list(annotationNames(all)))
	case r == l.facts.survival && l.facts.covariates != nil && l.facts.covariates.beside:
		return nil, fault.Input.Errorf("%v: neither the input nor %s has a column or variable %q; that file has [%s]",
			r.option, l.facts.covariates.path, name, list(annotationNames(l.facts.covariates.file)))
	}
	return nil, fault.Input.Errorf("%v: no file, and no variable or column of the input, is called %q; check its spelling", r.option, name)
}

// gather lines up one or more annotations that say the same of the samples. noun says what they are, in the plural.
func (l *loader) gather(same []*annotation, found *layout, noun string) (values []string, _ error) {
	for _, a := range same {
		aligned, err := l.align(a, found, noun)
		switch {
		case err != nil:
			return nil, err
		case values == nil:
			values = slices.Clone(aligned)
		case !mergeClasses(values, aligned):
			return nil, fault.Input.Errorf("%v and %v differ, and either could be meant: name the file too, as %[1]v", same[0], a)
		}
		doubt := a.path + " has ids and the samples have none, so they are matched row by row; if a column of the input holds the ids, use --id-column"
		if a.IDs != nil && !isCounter(a.IDs) && !a.matchesByID(found.ids) && !slices.Contains(l.warnings, doubt) {
			l.warn("%s", doubt)
		}
	}
	return values, nil
}

// howMatched says how an annotation of another file was lined up with the samples.
func (l *loader) howMatched(a *annotation, ids []string) string {
	switch {
	case a.path == l.blocks[0].path:
		return ""
	case a.matchesByID(ids):
		return ", matched by id"
	}
	return ", matched row by row"
}

// Package load turns files into views whose rows are the same samples.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
)

// Load reads the files, infers their layout and applies it.
func Load(ctx context.Context, paths []string, options Options) (samples *Samples, err error) {
	if len(paths) == 0 {
		return nil, errors.New("no input: give one file that holds the views, or one file a view")
	}
	l, err := newLoader(options)
	if err != nil {
		return nil, err
	}
	defer func() { samples, err = l.settleMapped(samples, err) }()
	if err := l.findLabelSource(ctx); err != nil {
		return nil, err
	}
	if err := l.open(ctx, paths); err != nil {
		return nil, err
	}
	return l.assemble(ctx)
}

// assemble turns what has been read into samples.
func (l *loader) assemble(ctx context.Context) (*Samples, error) {
	for _, step := range []func() error{
		l.findCandidates, l.checkOptionsUsed, l.selectViews, l.orient, l.applyMasks, l.join, l.attachLabels, l.dropEmptySamples,
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(l.Expect) == 0 {
		l.warnOfClassColumn()
		l.warnOfSummaries()
	}
	return l.data, nil
}

// findCandidates sorts the tables and variables into blocks, in the order of their files, and annotations.
func (l *loader) findCandidates() error {
	if l.viewless != nil {
		return l.viewless
	}
	for _, held := range l.containers {
		if err := l.addVariables(held.file, held.variables); err != nil {
			return err
		}
	}
	// Tables wait for each other, since what they share shows which column holds ids.
	if err := l.findIDColumns(l.sheets); err != nil {
		return err
	}
	for _, s := range l.sheets {
		if err := l.addTable(s); err != nil {
			return err
		}
	}
	for _, a := range l.annotations {
		if a.besideFeatures && a.rank == plausible {
			a.rank = unlikely
		}
	}
	slices.SortStableFunc(l.blocks, func(a, b *block) int { return slices.Index(l.paths, a.path) - slices.Index(l.paths, b.path) })
	return nil
}

// settleMapped takes the outcome of a Load. It puts a file's change before whatever
// was made of the file, and ends the mappings that the outcome does not need.
func (l *loader) settleMapped(samples *Samples, err error) (*Samples, error) {
	if err = cmp.Or(l.mapped.Err(), err); err != nil {
		l.mapped.Close()
		return nil, err
	}
	l.mapped.Close(slices.Concat(collect(samples.Views, func(v View) arrange.Files { return arrange.FilesOf(v.Values) })...)...)
	return samples, nil
}

// loader carries one Load from files to Data. Reading fills blocks and
// annotations; the later steps turn them into data.
type loader struct {
	Options
	table  format.TableOptions
	labels labelRequest
	input
	// used holds the options that have matched something, so that a misspelt one is an error.
	used map[option]bool

	// expected holds the names of a model's features, which are features whatever they suggest.
	expected map[string]bool

	data *Samples
}

// option is a flag with one of its values.
type option struct{ flag, value string }

func newLoader(options Options) (*loader, error) {
	l := &loader{Options: options, used: make(map[option]bool), data: &Samples{}}
	l.expected = setOf(slices.Concat(collect(l.Expect, func(s Schema) []string { return s.Features })...))
	var ok bool
	if l.SamplesIn != "" && l.SamplesIn != Rows && l.SamplesIn != Columns {
		return nil, fmt.Errorf("--samples-in is rows or columns, not %q", l.SamplesIn)
	}
	headers := map[string]format.Header{"": format.DetectHeader, "yes": format.WithHeader, "no": format.WithoutHeader}
	if l.table.Header, ok = headers[l.Header]; !ok {
		return nil, fmt.Errorf("--header is yes or no, not %q", l.Header)
	}
	if l.table.Decimal, ok = map[string]byte{"": 0, "point": '.', "comma": ','}[l.Decimal]; !ok {
		return nil, fmt.Errorf("--decimal is point or comma, not %q", l.Decimal)
	}
	return l, nil
}

func (l *loader) decide(line string, args ...any) {
	l.data.Decisions = append(l.data.Decisions, fmt.Sprintf(line, args...))
}

func (l *loader) warn(line string, args ...any) {
	l.data.Warnings = append(l.data.Warnings, fmt.Sprintf(line, args...))
}

func (l *loader) checkOptionsUsed() error {
	given := []option{{"--id-column", l.IDColumn}, {"--mask", l.Mask}}
	for _, name := range l.Drop {
		given = append(given, option{"--drop", name})
	}
	for _, o := range given {
		if o.value != "" && o.value != none && !l.used[o] {
			return fmt.Errorf("%s %s: the input has no such variable or column; check its spelling", o.flag, o.value)
		}
	}
	return nil
}

// dropsVariable reports whether --drop names a variable or sheet by any of its names.
func (l *loader) dropsVariable(names ...string) bool {
	dropped := false
	for _, name := range names {
		if name != "" && slices.Contains(l.Drop, name) {
			l.used[option{"--drop", name}], dropped = true, true
		}
	}
	return dropped
}

// selectViews keeps the blocks that --views names, or that a model expects.
func (l *loader) selectViews() error {
	if len(l.blocks) == 0 {
		return errors.New("the input holds no matrix or table of numbers; labels go after --labels")
	}
	if len(l.Views) > 0 {
		picked, err := pickViews(l.blocks, l.Views)
		if err != nil {
			return err
		}
		if len(picked) < len(l.blocks) {
			l.decide("using %s, of the views %s", list(blockNames(picked)), list(blockNames(l.blocks)))
		}
		l.blocks = picked
	} else if expected := filter(l.blocks, l.expects); len(l.Expect) > 0 && len(expected) == len(l.Expect) {
		l.blocks = expected
	}
	if len(l.blocks) > format.MaxViews {
		return fmt.Errorf("%d views are past the limit of %d; pick some with --views", len(l.blocks), format.MaxViews)
	}
	for _, b := range l.blocks {
		if b.problem != nil {
			return b.problem
		}
		l.data.Warnings = append(l.data.Warnings, b.warnings...)
	}
	return nil
}

func (l *loader) expects(b *block) bool {
	return slices.ContainsFunc(l.Expect, func(s Schema) bool { return s.Name == b.name })
}

func (l *loader) expectsFeature(name string) bool { return name != "" && l.expected[canonical(name)] }

func pickViews(blocks []*block, keys []string) ([]*block, error) {
	var picked []*block
	for _, key := range keys {
		found := filter(blocks, func(b *block) bool { return b.answersTo(key) })
		if position, err := strconv.Atoi(key); len(found) == 0 && err == nil && position >= 1 && position <= len(blocks) {
			found = blocks[position-1 : position]
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("--views %s: no such view; give names or positions from 1 to %d of %s",
				key, len(blocks), list(blockNames(blocks)))
		}
		for _, b := range found {
			if slices.Contains(picked, b) {
				return nil, fmt.Errorf("--views names %s twice", b.name)
			}
			picked = append(picked, b)
		}
	}
	return picked, nil
}

package load

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/anndata"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// untyped stands for a feature type that is missing.
const untyped = "untyped"

// slug turns Gene Expression into gene_expression, which needs no quotes in a command.
func slug(featureType string) string {
	words := strings.FieldsFunc(strings.ToLower(featureType), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, "_"), featureType)
}

// columnsByType returns the columns of each feature type, in the order in which the types first appear.
func (e element) columnsByType() [][]int {
	return groupBy(positions(len(e.Types), func(int) bool { return true }), e.typeOf)
}

func (e element) typeOf(column int) string { return cmp.Or(e.Types[column], untyped) }

func (e element) featureTypes() []string {
	return collect(e.columnsByType(), func(columns []int) string { return e.typeOf(columns[0]) })
}

// blocksOf makes a block of each of an element's feature types, or one of them all.
func (l *loader) blocksOf(e element) ([]*block, error) {
	types, groups := e.featureTypes(), e.columnsByType()
	features := collect(groups, func(columns []int) []string { return pick(e.Features, columns) })
	if e.Types != nil && l.dropsVariable(anndata.TypeColumn) || len(groups) < 2 || l.expectsAsOne(features) {
		b := l.elementBlock(e, "", e.Values, e.Features)
		if len(types) == 1 {
			b.cell = l.keyAmong(e.keys(types[0]))
		}
		return []*block{b}, nil
	}
	if len(groups) > format.MaxViews {
		return nil, fault.Limit.Errorf("%s: %d feature types are past the limit of %d views; read them as one view with %v",
			e.file.path, len(groups), format.MaxViews, fault.Field("Options.Drop").Is(anndata.TypeColumn))
	}
	parts, err := splitColumns(e.Values, groups)
	if err != nil {
		return nil, format.InFile(e.file.path, err)
	}
	l.decide("%s: %s has a view for each feature type: %s", e.file.path, joinPath(e.modality.Name, e.Path), strings.Join(types, ", "))
	var blocks []*block
	for i, t := range types {
		if b := l.elementBlock(e, t, parts[i], features[i]); !l.dropsVariable(b.name, slug(t), t) {
			blocks = append(blocks, b)
		}
	}
	return blocks, nil
}

func (l *loader) elementBlock(e element, featureType string, values matrix.Source, features []string) *block {
	f := e.file
	b := &block{name: f.name, path: f.path, origin: f.path, values: values, axis: Rows, columnNames: features}
	if place := e.place(featureType); place != "" {
		b.name, b.origin = f.nameOf(place), f.path+": "+place
	}
	b.cell = l.keyAmong(e.keys(featureType))
	return b
}

// keyAmong returns the first of a view's names that Options.Views uses, or else Options.KindOf, or "".
func (l *loader) keyAmong(names []string) string {
	picked := filter(names, func(name string) bool { return slices.Contains(l.Views, name) })
	return cmp.Or(append(picked, filter(names, func(name string) bool { return l.KindOf[name] != "" })...)...)
}

// expectsAsOne reports whether a model has in one view the features that a file holds in several
// groups. A few shared names do not show that, since an antibody is often called as its gene is.
func (l *loader) expectsAsOne(groups [][]string) bool {
	return slices.ContainsFunc(l.Expect, func(s Schema) bool {
		expected := make(map[string]bool, len(s.Features))
		for _, name := range s.Features {
			expected[name] = true
		}
		covered, most := 0, 0
		for _, names := range groups {
			found := len(filter(names, func(name string) bool { return expected[name] }))
			if most = max(most, found); 2*found > len(names) {
				covered++
			}
		}
		return covered > 1 && most < len(s.Features)
	})
}

// splitColumns returns a matrix for each group of columns. A sparse m is overwritten by the fullest, so that it is not held twice.
func splitColumns(m matrix.Source, groups [][]int) ([]matrix.Source, error) {
	whole, isSparse := m.(matrix.Sparse)
	if !isSparse {
		return collect(groups, func(columns []int) matrix.Source { return arrange.PickColumns(m, columns) }), nil
	}
	groupOf, place := make([]int, whole.Cols), make([]int32, whole.Cols)
	for g, columns := range groups {
		for at, j := range columns {
			groupOf[j], place[j] = g, int32(at)
		}
	}
	sizes := make([]int, len(groups))
	for _, j := range whole.Columns {
		sizes[groupOf[j]]++
	}
	fullest := slices.Index(sizes, slices.Max(sizes))
	if _, err := format.NewBudget().Reserve(8, len(whole.Columns)-sizes[fullest]+len(groups)*whole.Rows); err != nil {
		return nil, err
	}
	parts := make([]matrix.Sparse, len(groups))
	for g := range parts {
		parts[g] = matrix.Sparse{Rows: whole.Rows, Cols: len(groups[g]), Starts: make([]int, whole.Rows+1), Columns: whole.Columns[:0], Values: whole.Values[:0]}
		if g != fullest {
			parts[g].Columns, parts[g].Values = make([]int32, 0, sizes[g]), make([]float32, 0, sizes[g])
		}
	}
	for i := range whole.Rows {
		for p := whole.Starts[i]; p < whole.Starts[i+1]; p++ {
			j := whole.Columns[p]
			part := &parts[groupOf[j]]
			part.Columns, part.Values = append(part.Columns, place[j]), append(part.Values, whole.Values[p])
		}
		for g := range parts {
			parts[g].Starts[i+1] = len(parts[g].Columns)
		}
	}
	return collect(parts, func(part matrix.Sparse) matrix.Source { return part }), nil
}

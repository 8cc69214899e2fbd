package load

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/format/anndata"
	"github.com/facetclust/facet/internal/load/arrange"
)

func (l *loader) readAnnData(f file) error {
	content, err := anndata.Read(f.path)
	if err != nil {
		return err
	}
	return l.addAnnData(f, content)
}

// addAnnData makes a view of each modality, and annotations of the columns of obs.
func (l *loader) addAnnData(f file, content *anndata.File) error {
	if _, err := l.addObs(f, content.Obs); err != nil {
		return err
	}
	before := len(l.blocks)
	for _, m := range content.Modalities {
		ids, err := l.addObs(f, m.Obs)
		if err != nil {
			return err
		}
		if l.dropsVariable(m.Name) {
			continue
		}
		if m.X == nil {
			l.decide("%s: left out %s, which has no matrix X", f.path, m.Name)
			continue
		}
		b := &block{name: f.name, path: f.path, origin: f.path, values: m.X, axis: Rows, rowNames: ids, columnNames: m.Features}
		if m.Name != "" {
			b.name, b.cell, b.origin = f.nameOf(m.Name), m.Name, f.path+": "+m.Name
		}
		// AnnData numbers the samples that were given no names. Within MuData even numbers are ids.
		b.numbered = m.Name == "" && isCounter(b.rowNames)
		l.dropFeatures(b)
		l.blocks = append(l.blocks, b)
	}
	if len(l.blocks) == before {
		l.viewless = fmt.Errorf("%s has no matrix X: save one, or give the file to --labels", f.path)
	}
	return nil
}

// addObs makes annotations of the columns of obs, and returns the ids: the index, unless --id-column says otherwise.
func (l *loader) addObs(f file, obs anndata.Frame) ([]string, error) {
	at := slices.IndexFunc(obs.Columns, func(c anndata.Column) bool { return c.Name == l.IDColumn })
	switch {
	case l.IDColumn == none:
		obs.IDs = nil
	case l.IDColumn != "" && at >= 0:
		if err := obs.Columns[at].Err; err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		l.used[option{"--id-column", l.IDColumn}] = true
		obs.IDs, obs.Columns = obs.Columns[at].Values, slices.Concat(obs.Columns[:at], obs.Columns[at+1:])
	}
	l.annotateFrame(f, obs)
	return obs.IDs, nil
}

func (l *loader) annotateFrame(f file, frame anndata.Frame) {
	for _, c := range frame.Columns {
		if l.dropsVariable(c.Name) {
			continue
		}
		a := &annotation{Labels: Labels{IDs: frame.IDs, Classes: c.Values}, name: c.Name, path: f.path, isText: true, besideFeatures: true}
		if c.Err != nil {
			a.problem = fmt.Errorf("%s: %w", f.path, c.Err)
		}
		if a.ranked(""); c.Name == l.labels.keyIn(f.path) {
			a.rank = requested
		}
		l.annotations = append(l.annotations, a)
	}
}

// dropFeatures applies --drop to the named columns of a block.
func (l *loader) dropFeatures(b *block) {
	if !slices.ContainsFunc(b.columnNames, func(name string) bool { return l.dropsVariable(name, b.name+":"+name) }) {
		return
	}
	var kept []int
	for j, name := range b.columnNames {
		if !l.dropsVariable(name, b.name+":"+name) {
			kept = append(kept, j)
		}
	}
	l.decide("%s: dropped %s", b.origin, counted(len(b.columnNames)-len(kept), "feature"))
	b.values, b.columnNames = arrange.PickColumns(b.values, kept), pick(b.columnNames, kept)
}

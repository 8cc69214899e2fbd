package dataset

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/format/anndata"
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
	l.annotateFrame(f, content.Obs)
	before := len(l.blocks)
	for _, m := range content.Modalities {
		l.annotateFrame(f, m.Obs)
		if m.X == nil || l.dropsVariable(m.Name) {
			continue
		}
		b := &block{name: f.name, path: f.path, origin: f.path, values: m.X, axis: Rows, rowNames: m.Obs.IDs, columnNames: m.Features}
		if m.Name != "" {
			b.name, b.cell, b.origin = f.nameOf(m.Name), m.Name, f.path+": "+m.Name
		}
		// AnnData numbers the samples that were given no names. Within MuData even numbers are ids.
		b.numbered = m.Name == "" && isCounter(b.rowNames)
		l.dropFeatures(b)
		l.blocks = append(l.blocks, b)
	}
	if len(l.blocks) == before && !l.labelsOnly {
		return fmt.Errorf("%s has no matrix X: save one, or give the file to --labels", f.path)
	}
	return nil
}

func (l *loader) annotateFrame(f file, frame anndata.Frame) {
	for _, c := range frame.Columns {
		if l.dropsVariable(c.Name) {
			continue
		}
		a := &annotation{Labels: Labels{IDs: frame.IDs, Classes: c.Values}, name: c.Name, path: f.path, isText: true}
		if c.Err != nil {
			a.problem = fmt.Errorf("%s: %w", f.path, c.Err)
		}
		// Batches and donors look like classes too, so among views only a name counts.
		if a.ranked(""); a.rank == plausible && !l.labelsOnly {
			a.rank = unlikely
		}
		if c.Name == l.labels.keyIn(f.path) {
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
	b.values, b.columnNames = pickColumns(b.values, kept), pick(b.columnNames, kept)
}

package load

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/anndata"
	"github.com/facetclust/facet/internal/format/tenx"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

func (l *loader) readAnnData(f file) error {
	content, err := anndata.Read(f.path, func(content *anndata.File) []*anndata.Matrix {
		return collect(l.pickElements(elementsOf(f, content)), func(e element) *anndata.Matrix { return e.Matrix })
	})
	if err != nil {
		return err
	}
	return l.addAnnData(f, content, "")
}

// readHDF5 reads a file whose extension does not say which program wrote it.
func (l *loader) readHDF5(f file) error {
	matrices, err := tenx.ReadHDF5(f.path)
	if err == nil {
		return l.addCounts(f, matrices...)
	}
	if errors.Is(err, tenx.ErrForeign) {
		err = l.readAnnData(f)
	}
	if errors.Is(err, anndata.ErrForeign) {
		return fault.Input.Errorf("%s: this HDF5 file is not from 10x Genomics, AnnData or MuData; save the data as %s", f.path, readable)
	}
	return err
}

// addCounts adds Cell Ranger's matrices, each as the X of a modality.
func (l *loader) addCounts(f file, matrices ...tenx.Matrix) error {
	content, kind := new(anndata.File), counts
	for _, m := range matrices {
		x := &anndata.Matrix{Path: anndata.X, Columns: len(m.Features), Features: m.Features, Types: m.Types, Values: m.Values}
		content.Modalities = append(content.Modalities, anndata.Modality{Name: m.Genome, Obs: anndata.Frame{IDs: m.Barcodes}, Matrices: []*anndata.Matrix{x}})
		// Normalised values are shared in this format too.
		if !holdsTallies(m.Values) {
			kind = ""
		}
	}
	return l.addAnnData(f, content, kind)
}

func holdsTallies(m matrix.Source) bool {
	for _, row := range arrange.Rows(m, nil) {
		if slices.ContainsFunc(row.Values, func(x float32) bool { return x < 0 || float64(x) > math.Floor(float64(x)) }) {
			return false
		}
	}
	return true
}

// addAnnData makes views of the picked matrices, and annotations of the columns of obs.
// kind is what the format says of all matrices, if anything.
func (l *loader) addAnnData(f file, content *anndata.File, kind string) error {
	ids := make(map[*anndata.Modality][]string)
	for _, m := range modalitiesOf(content) {
		var err error
		if ids[m], err = l.addObs(f, m.Obs); err != nil {
			return err
		}
		hasX := len(m.Matrices) > 0 && m.Matrices[0].Path == anndata.X
		if !l.dropsVariable(m.Name) && m.Name != "" && !hasX && len(l.Views) == 0 {
			l.decide("%s: left out %s, which has no matrix X", f.path, m.Name)
		}
	}
	all := elementsOf(f, content)
	picked := l.pickElements(all)
	for _, e := range picked {
		blocks, err := l.blocksOf(e)
		if err != nil {
			return err
		}
		for _, b := range blocks {
			b.rowNames, b.kind = ids[e.modality], cmp.Or(kind, e.kind())
			// AnnData numbers the samples that were given no names. Within MuData even numbers are ids.
			b.numbered = len(content.Modalities) == 1 && content.Modalities[0].Name == "" && isCounter(b.rowNames)
			l.dropFeatures(b)
		}
		l.blocks = append(l.blocks, blocks...)
	}
	l.listUnused(f, content, filter(all, func(e element) bool { return !slices.Contains(picked, e) }))
	l.viewless = cmp.Or(l.viewless, l.checkPicks(f, all, picked))
	return nil
}

// listUnused says what else the file holds.
func (l *loader) listUnused(f file, content *anndata.File, unused []element) {
	if len(unused) > 0 {
		l.decide("%s: left out %s; --views can name them", f.path, strings.Join(collect(unused, element.String), ", "))
	}
	var columns, others []string
	for _, m := range modalitiesOf(content) {
		for _, c := range m.Obs.Columns {
			if !slices.Contains(columns, c.Name) {
				columns = append(columns, c.Name)
			}
		}
		others = append(others, collect(m.Others, func(path string) string { return joinPath(m.Name, path) })...)
	}
	if columns != nil {
		l.decide("%s: the columns of obs are not features: %s", f.path, strings.Join(columns, ", "))
	}
	if others != nil {
		l.decide("%s: left out %s, which cannot be views", f.path, strings.Join(others, ", "))
	}
}

// addObs makes annotations of the columns of obs, and returns the ids: the index, unless --id-column says otherwise.
func (l *loader) addObs(f file, obs anndata.Frame) ([]string, error) {
	at := slices.IndexFunc(obs.Columns, func(c anndata.Column) bool { return c.Name == l.IDColumn })
	switch {
	case l.IDColumn == none:
		obs.IDs = nil
	case l.IDColumn != "" && at >= 0:
		if err := obs.Columns[at].Err; err != nil {
			return nil, format.InFile(f.path, err)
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
			a.problem = format.InFile(f.path, c.Err)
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

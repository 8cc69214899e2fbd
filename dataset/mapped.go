package dataset

import (
	"slices"

	"github.com/facetclust/facet/internal/format/packed"
)

// Err reports whether a mapped file of the data has changed or become unreadable since
// Load, or the data has been closed. If so, its values cannot be trusted, nor what was
// made of them. A program that reads the views itself asks Err afterwards.
func (d *Data) Err() error { return firstErr(d.mapped()) }

// Close ends the mappings of the data's files at once, for every Data that shares
// its values. Otherwise they end when the data is garbage. Until then, Windows lets
// nothing remove or replace those files.
func (d *Data) Close() error {
	for _, m := range d.mapped() {
		m.Close()
	}
	return nil
}

func (d *Data) mapped() (all []*packed.Mapped) {
	for _, v := range d.Views {
		all = append(all, mappedIn(v.Values)...)
	}
	return all
}

// mappedIn returns the mapped files that a matrix reads.
func mappedIn(m Matrix) []*packed.Mapped {
	switch m := m.(type) {
	case *packed.Mapped:
		return []*packed.Mapped{m}
	case pickedRows:
		return mappedIn(m.source)
	case pickedColumns:
		return mappedIn(m.source)
	case filled:
		return mappedIn(m.Matrix)
	case stacked:
		return slices.Concat(collect(m, mappedIn)...)
	}
	return nil
}

func firstErr(files []*packed.Mapped) error {
	for _, m := range files {
		if err := m.Err(); err != nil {
			return err
		}
	}
	return nil
}

// settleMapped takes the outcome of a Load. It puts a file's change before whatever
// was made of the file, and ends the mappings that the outcome does not need.
func (l *loader) settleMapped(data *Data, err error) (*Data, error) {
	if changed := firstErr(l.mapped); changed != nil {
		data, err = nil, changed
	}
	for _, m := range l.mapped {
		if data == nil || !slices.Contains(data.mapped(), m) {
			m.Close()
		}
	}
	return data, err
}

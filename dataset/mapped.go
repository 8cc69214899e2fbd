package dataset

import "github.com/facetclust/facet/internal/load/arrange"

// Err reports whether a mapped file of the data has changed or become unreadable since
// Load, or the data has been closed. If so, its values cannot be trusted, nor what was
// made of them. A program that reads the views itself asks Err afterwards.
func (d *Data) Err() error { return d.mapped().Err() }

// Close ends the mappings of the data's files at once, for every Data that shares
// its values. Otherwise they end when the data is garbage. Until then, Windows lets
// nothing remove or replace those files.
func (d *Data) Close() error {
	d.mapped().Close()
	return nil
}

func (d *Data) mapped() (all arrange.Files) {
	for _, v := range d.Views {
		all = append(all, arrange.FilesOf(v.Values)...)
	}
	return all
}

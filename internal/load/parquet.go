package load

import (
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/parquet"
)

// readParquet reads one table from its parts.
func (l *loader) readParquet(f file, parts []string) error {
	if len(parts) > 1 {
		l.decide("%s: the %d parts are one table", f.path, len(parts))
	}
	if lacking := parquet.Lacking(parts); lacking > 0 {
		l.warn("%s: by the files' names, the data set has %s more", f.path, counted(lacking, "part"))
	}
	return l.readTables(f, func(_ string, options format.TableOptions) ([]format.Table, error) {
		dropped := func(name string) bool {
			return slices.Contains(l.Drop, name) || slices.Contains(l.Drop, f.name+":"+name)
		}
		table, err := parquet.Read(parts, parquet.Options{TableOptions: options, Skip: dropped})
		if err != nil {
			return nil, err
		}
		l.mergeExpectedGroups(table.Columns)
		for j, c := range table.Columns {
			// Data is often partitioned by its classes.
			if c.Unusable == parquet.Partitions && means(c.Name, labelName) {
				table.Columns[j].Unusable = ""
			}
		}
		return []format.Table{table}, l.checkRowOrder(f, table, parts)
	})
}

// checkRowOrder refuses to match a table with other files by position, if its rows are known to have been rearranged.
func (l *loader) checkRowOrder(f file, table format.Table, parts []string) error {
	hasIDs := table.HasIndex || l.IDColumn != "" || slices.ContainsFunc(table.Columns, func(c format.Column) bool {
		return c.Text != nil && c.Unusable == "" && allDifferent(c.Text)
	})
	var cause string
	switch {
	case hasIDs || f.alone && l.labels.path == "":
		return nil
	case parquet.IsPartitioned(parts):
		cause = "its partitions have regrouped its rows"
	case slices.Contains(table.Notes, parquet.StaleIndex):
		cause = "the index that pandas saved no longer fits its rows"
	default:
		return nil
	}
	idColumn := fault.Field("Options.IDColumn")
	return fault.Input.Errorf("%s has no ids, and %s: save the ids as a column and name it with %v, or use %v if the other files have the same rows",
		f.path, cause, idColumn, idColumn.Is(none))
}

// mergeExpectedGroups leaves a table whole for a model that has its lists and its other columns in one view.
func (l *loader) mergeExpectedGroups(columns []format.Column) {
	groups := groupBy(filter(columns, func(c format.Column) bool { return c.Number >= 0 }), func(c format.Column) string { return c.Group })
	names := collect(groups, func(group []format.Column) []string {
		return collect(group, func(c format.Column) string { return c.Name })
	})
	if l.expectsAsOne(names) {
		for j := range columns {
			columns[j].Group = ""
		}
	}
}

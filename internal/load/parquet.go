package load

import (
	"cmp"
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
		l.viewless = cmp.Or(l.viewless, l.checkLists(f, table))
		return []format.Table{table}, l.checkRowOrder(f, table, parts)
	})
}

// checkLists refuses lists of different lengths, unless the views are chosen without them.
func (l *loader) checkLists(f file, table format.Table) error {
	for _, c := range table.Columns {
		isWanted := slices.Contains(l.Views, f.nameOf(c.Name)) || l.expectsFeature(c.Name+"[0]") || len(l.Views)+len(l.Expect) == 0
		if c.Unusable == parquet.Ragged && isWanted {
			return fault.Input.Errorf("%s: %s, column %q: %s; make them all as long, or leave the column out with %v",
				f.path, c.NonNumber.Place, c.Name, c.NonNumber.Value, fault.Field("Options.Drop").Is(c.Name))
		}
	}
	return nil
}

// checkRowOrder refuses to match a partitioned table with other files by position, since partitioning regroups the rows.
func (l *loader) checkRowOrder(f file, table format.Table, parts []string) error {
	hasIDs := table.HasIndex || l.IDColumn != "" ||
		slices.ContainsFunc(table.Columns, func(c format.Column) bool { return c.Text != nil && allDifferent(c.Text) })
	if hasIDs || f.alone && l.labels.path == "" || !parquet.IsPartitioned(parts) {
		return nil
	}
	idColumn := fault.Field("Options.IDColumn")
	return fault.Input.Errorf("%s has no ids, and its partitions have regrouped its rows: name its ids with %v, or use %v if the other files have the same order",
		f.path, idColumn, idColumn.Is(none))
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

package parquet

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// index is where a file keeps the index of the data frame that it was saved from.
type index struct {
	// columns names the stored columns that hold its levels.
	columns []string
	counter *rangeIndex
}

// rangeIndex is an index of evenly spaced integers, which has no column.
type rangeIndex struct {
	Name              string
	Start, Stop, Step int64
}

// fits reports whether the range has so many entries. A program that filters
// the rows keeps the range as it was, and it then names the wrong samples.
func (r rangeIndex) fits(rows int) bool {
	last := r.Start + int64(rows-1)*r.Step
	return r.Step > 0 && last < r.Stop && last+r.Step >= r.Stop || r.Step < 0 && last > r.Stop && last+r.Step <= r.Stop
}

// isDefault reports whether the range is the unnamed 0, 1, 2, which names nothing.
func (r rangeIndex) isDefault() bool { return r.Name == "" && r.Start == 0 && r.Step == 1 }

// unnamedLevel matches what pandas and Dask call a level that has no name.
var unnamedLevel = regexp.MustCompile(`^__(index_level_\d+|null_dask_index)__$`)

// pandasIndex reads the metadata that pandas writes.
func pandasIndex(file *parquet.File) (found index) {
	var metadata struct {
		Levels []json.RawMessage `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &metadata) // Without it there are no levels.
	for _, level := range metadata.Levels {
		var name string
		var counter rangeIndex
		if json.Unmarshal(level, &name) == nil {
			// A program that drops the column may keep the metadata.
			if file.Root().Column(name) != nil {
				found.columns = append(found.columns, name)
			}
		} else if json.Unmarshal(level, &counter) == nil {
			found.counter = &counter
		}
	}
	// Another may keep the column and drop the metadata.
	for _, column := range file.Root().Columns() {
		if name := column.Name(); unnamedLevel.MatchString(name) && !slices.Contains(found.columns, name) {
			found.columns = append(found.columns, name)
		}
	}
	return found
}

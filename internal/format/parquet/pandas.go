package parquet

import (
	"encoding/json"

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
	Name        string
	Start, Step int64
}

func (i index) exists() bool { return len(i.columns) > 0 || i.counter != nil }

// pandasIndex reads the metadata that pandas writes. Its default index, the
// unnamed 0, 1, 2, names nothing and is left out.
func pandasIndex(file *parquet.File) (found index) {
	var metadata struct {
		Levels []json.RawMessage `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	if json.Unmarshal([]byte(text), &metadata) != nil {
		return index{}
	}
	for _, level := range metadata.Levels {
		var name string
		var counter rangeIndex
		if json.Unmarshal(level, &name) == nil {
			// A program that drops the column may keep the metadata.
			if file.Root().Column(name) != nil {
				found.columns = append(found.columns, name)
			}
		} else if json.Unmarshal(level, &counter) == nil && counter != (rangeIndex{Step: 1}) {
			found.counter = &counter
		}
	}
	return found
}

package layout

import (
	"cmp"
	_ "embed"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Producer is a row of producers.toml: how to recognise the tables of a program or a portal, and what is known of their layout.
type Producer struct {
	// Input holds the known parts. Of its Values, the first that the table has is taken.
	Input
	// Has lists columns, or patterns for them, that all of its tables have. HasRows lists rows, of which they have one near an end.
	Has     []string `toml:"has"`
	HasRows []string `toml:"has_rows"`
	// UnderComments says that they have rows above the header, and Headless that they have no header.
	UnderComments bool `toml:"under_comments"`
	Headless      bool `toml:"headless"`
	// Extension is in their files' names. It serves where nothing in the table tells.
	Extension string `toml:"extension"`

	SamplesIn Axis   `toml:"samples_in"`
	Kind      string `toml:"kind"`
	// ValuesAfter is the last column before the values. ValuesUnder is a band above the header that spans them,
	// and LeftOutUnder names single columns by a cell there.
	ValuesAfter  string   `toml:"values_after"`
	ValuesUnder  string   `toml:"values_under"`
	LeftOutUnder []string `toml:"left_out_under"`
	// Refusal says why such a file is no view, and what to give in its place. It does not hold where there are numbers beside those of LeftOut.
	Refusal string `toml:"refusal"`
}

//go:embed producers.toml
var producersText []byte

// Producers returns the rows of producers.toml.
var Producers = sync.OnceValue(func() []Producer {
	var table struct {
		Row []Producer `toml:"row"`
	}
	if err := decode(producersText, &table); err != nil {
		panic("producers.toml: " + err.Error())
	}
	return table.Row
})

// telling is the number of columns that can give a producer away.
const telling = 200

// Recognise returns the first producer of a table, with what it says put in terms of that table's columns.
// rows holds the words in its first and last rows, and above the rows above the header.
func Recognise(path string, columns, rows []string, above [][]string) (Producer, bool) {
	spelled := make(map[string]bool)
	for _, name := range columns[:min(len(columns), telling)] {
		spelled[loose(name)] = true
	}
	isAbsent := func(key string) bool {
		return !spelled[loose(key)] && (!IsPattern(key) || !slices.ContainsFunc(slices.Collect(maps.Keys(spelled)), Matcher(loose(key))))
	}
	for _, p := range Producers() {
		lacks := slices.ContainsFunc(p.Has, isAbsent) || !strings.Contains(strings.ToLower(filepath.Base(path)), p.Extension) ||
			p.UnderComments && len(above) == 0 || p.Headless && columns[len(columns)-1] != ""
		if !lacks && (p.HasRows == nil || slices.ContainsFunc(p.HasRows, func(name string) bool { return slices.Contains(rows, name) })) {
			p = p.spelledAs(columns)
			p.LeftOut = append(p.LeftOut, Keys(columns, p.noValues(columns, above)...)...)
			return p, true
		}
	}
	return Producer{}, false
}

// noValues returns the columns that ValuesAfter, ValuesUnder and LeftOutUnder rule out.
func (p Producer) noValues(columns []string, above [][]string) (found []int) {
	band, bands := "", slices.IndexFunc(above, func(row []string) bool { return p.ValuesUnder != "" && slices.Contains(row, p.ValuesUnder) })
	for j, name := range columns {
		if bands >= 0 && j < len(above[bands]) {
			band = cmp.Or(above[bands][j], band)
		}
		under := bands >= 0 && band != p.ValuesUnder && name != p.IDs || slices.ContainsFunc(above, func(row []string) bool { return j < len(row) && slices.Contains(p.LeftOutUnder, row[j]) })
		if under || p.ValuesAfter != "" && p.Values == nil && name != p.IDs && slices.Contains(columns[j:min(len(columns), max(j, telling))], p.ValuesAfter) {
			found = append(found, j)
		}
	}
	return found
}

// loose is the form in which a name is the same in any case, and after R has turned its punctuation into dots.
func loose(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= unicode.MaxASCII || r == '*':
			return r
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return '.'
	}, name)
}

// spelledAs spells the producer's names as the table does.
func (p Producer) spelledAs(columns []string) Producer {
	forms := make([]string, len(columns))
	for j, name := range columns {
		forms[j] = loose(name)
	}
	one := func(key string) string {
		if _, isPosition := position(key); isPosition || key == "" || slices.ContainsFunc(columns, Matcher(key)) {
			return key
		}
		at := slices.IndexFunc(forms, Matcher(loose(key)))
		if at < 0 {
			return ""
		}
		name := columns[at]
		if before, after, isPattern := strings.Cut(key, "*"); isPattern {
			return name[:len(before)] + "*" + name[len(name)-len(after):]
		}
		return name
	}
	each := func(keys []string) (found []string) {
		for _, key := range keys {
			if key = one(key); key != "" {
				found = append(found, key)
			}
		}
		return found
	}
	where := func(conditions map[string][]string) map[string][]string {
		found := make(map[string][]string)
		for column, keys := range conditions {
			found[one(column)] = keys
		}
		maps.DeleteFunc(found, func(column string, _ []string) bool { return column == "" })
		return found
	}
	p.IDs, p.ValuesAfter, p.LeftOut, p.Values = one(p.IDs), one(p.ValuesAfter), each(p.LeftOut), each(p.Values)
	if p.Values != nil {
		p.Values = p.Values[:1]
	}
	p.LeftOutWhere, p.KeepWhere = where(p.LeftOutWhere), where(p.KeepWhere)
	if long := p.Long; long != nil {
		p.Long = &Long{one(long.Sample), one(long.Feature), one(long.Value), one(long.View), long.Repeats}
	}
	return p
}

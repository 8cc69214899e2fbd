package load

import (
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// Where a table's ids and a key that it shares would pair the rows differently, only the user can tell which is right.

// declaresIDs reports whether more than their values says that the table's ids are ids: their
// heading, their place as an index of text, or another table that has its own under the same name.
func (t keyed) declaresIDs(others []keyed) bool {
	if t.id == absent || isCounter(t.cells(t.id)) {
		return false
	}
	c := t.Columns[t.id]
	return headsIDs(c.Name) || t.id == 0 && t.HasIndex && c.Number < 0 || !isGeneric(c.Name) &&
		slices.ContainsFunc(others, func(other keyed) bool {
			return other.id != absent && folded(other.Columns[other.id].Name) == folded(c.Name)
		})
}

// unsharedIDs asks whether key j is to replace ids that no other table has.
func (t keyed) unsharedIDs(j int, others []keyed) error {
	ids := examples(t.cells(t.id))
	if at := slices.IndexFunc(others, func(other keyed) bool { return !other.lacksIDs() }); at >= 0 {
		ids += " against " + examples(others[at].cells(others[at].id)) + " in " + others[at].origin
	}
	return fault.Input.Errorf("%s: column %s has no id in common with the other tables (%s): spell the ids alike or, if the shared column %s names the samples, use %v",
		t.origin, t.title(t.id), ids, t.title(j), idOption.Is(t.key(j)))
}

// rivalIDs asks whether the ids or column j are to pair the rows.
func (s *sheet) rivalIDs(j int) error {
	return fault.Input.Errorf("%s: the tables share both column %s and column %s, which pair their rows differently: name the ids with %v or %v",
		s.origin, s.title(s.id), s.title(j), idOption.Is(s.key(s.id)), idOption.Is(s.key(j)))
}

// checkNamedKeys asks if ids that no heading marks, such as a first column of wells, pair
// the rows otherwise than a shared column that is headed as ids.
func (l *loader) checkNamedKeys(t keyed, others []keyed) error {
	if t.lacksIDs() || l.IDColumn != "" || l.SamplesIn == Columns || t.listsFeatures() || format.HeadingOf(t.Columns[t.id].Name) != format.Unknown {
		return nil
	}
	for _, j := range filter(t.others(), func(j int) bool { return headsIDs(t.Columns[j].Name) && t.Columns[j].Text != nil && isKey(t.cells(j)) }) {
		for _, other := range others {
			at := slices.IndexFunc(other.Columns, func(c format.Column) bool { return folded(c.Name) == folded(t.Columns[j].Name) })
			if at >= 0 && at != other.id && !other.lacksIDs() && other.Columns[at].Text != nil && pairDifferently(t.cells(t.id), t.cells(j), other.cells(other.id), other.cells(at)) {
				return t.rivalIDs(j)
			}
		}
	}
	return nil
}

// pairDifferently reports whether most rows that the keys of two tables pair, punctuation aside, have different ids.
func pairDifferently(ids, keys, otherIDs, otherKeys []string) bool {
	idOf := make(map[string]string, len(keys))
	for i, key := range keys {
		idOf[bare(key)] = folded(ids[i])
	}
	differing := positions(len(otherKeys), func(i int) bool {
		id, ok := idOf[bare(otherKeys[i])]
		return ok && id != folded(otherIDs[i])
	})
	return 2*len(differing) > min(len(keys), len(otherKeys))
}

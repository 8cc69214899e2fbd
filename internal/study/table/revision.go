package table

import (
	"fmt"
	"maps"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/study"
)

// family is the rows that this Facet fits with one revision of one method. A table
// takes all of a family's results from a single revision, so that they can be compared.
type family struct{ method, revision string }

// tally counts the trials of a family.
type tally struct {
	// finished is keyed by revision.
	finished map[string]int
	// failed counts those that failed under this Facet's revision.
	failed int
}

func familyOf(t *study.Trial) family { return family{t.Fit.Method, t.Revision} }

// chooseRevisions returns the revision that each family shows, and warns wherever there was a choice.
// A family that has results of the revision named wanted shows those.
func (t *Table) chooseRevisions(s *study.Study, wanted string) (map[family]string, error) {
	families, tallies := countRevisions(s)
	shown, found := make(map[family]string), wanted == ""
	for _, f := range families {
		count := tallies[f]
		shown[f] = count.fullest(f.revision)
		for revision := range count.finished {
			if study.RevisionName(revision) == wanted {
				shown[f], found = revision, true
			}
		}
		t.Warnings = append(t.Warnings, count.explain(f, shown[f])...)
	}
	if !found {
		return nil, fault.Input.Errorf("no trial of this plan was finished by revision %q: leave out %v to see which there are", wanted, fault.Field("Table.Revision"))
	}
	return shown, nil
}

func countRevisions(s *study.Study) (families []family, tallies map[family]*tally) {
	tallies = make(map[family]*tally)
	for _, trial := range s.Trials {
		f := familyOf(trial)
		if tallies[f] == nil {
			families, tallies[f] = append(families, f), &tally{finished: make(map[string]int)}
		}
		for _, revision := range append([]string{trial.Revision}, trial.OtherRevisions...) {
			switch state := trial.Under(revision).Look().State; {
			case state == study.Finished:
				tallies[f].finished[revision]++
			case state == study.Failed && revision == trial.Revision:
				tallies[f].failed++
			}
		}
	}
	return families, tallies
}

// fullest returns the current revision once it has got as far as any other. So a table
// stays whole while its trials are fitted again.
func (c *tally) fullest(current string) string {
	best, most := current, c.finished[current]
	if most > 0 {
		most += c.failed
	}
	for _, revision := range slices.Sorted(maps.Keys(c.finished)) {
		if c.finished[revision] > most {
			best, most = revision, c.finished[revision]
		}
	}
	return best
}

func (c *tally) explain(f family, shown string) (warnings []string) {
	if shown != f.revision {
		warnings = append(warnings, fmt.Sprintf(
			"the table shows stored results of %s (revision %s), and this Facet's (revision %s) would differ: facet study run fits them again, and keeps these",
			f.method, study.RevisionName(shown), study.RevisionName(f.revision)))
	}
	for _, revision := range slices.Sorted(maps.Keys(c.finished)) {
		if revision != shown {
			warnings = append(warnings, fmt.Sprintf("%s also has results of revision %s (%d in all), which the table leaves out: --revision %[2]s shows them",
				f.method, study.RevisionName(revision), c.finished[revision]))
		}
	}
	return warnings
}

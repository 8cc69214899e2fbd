package load

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
)

// Covariate is dataset.Covariate.
type Covariate struct {
	Name   string
	Values []string
}

// Survival is dataset.Survival.
type Survival struct {
	Time, Event string
	Times       []float64
	Events      []bool
}

// findCovariates lines up the covariates, less the ids and the columns of survival.
func (l *loader) findCovariates(found *layout) (covariates []Covariate, err error) {
	r := l.facts.covariates
	if r == nil {
		return nil, nil
	}
	var wanted []*annotation
	if r.names == nil {
		wanted = l.candidates(r)
	}
	for _, name := range r.names {
		same, err := l.named(r, name)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, same...)
	}
	var misfit error
	var first *annotation
	var unused []string
	for _, same := range byName(wanted) {
		a := same[0]
		values, err := l.gather(same, found, "covariates")
		switch {
		case err != nil && r.names != nil:
			return nil, err
		case err != nil:
			// A file of arrays holds other things too, such as the names of the classes.
			misfit, unused = cmp.Or(misfit, err), append(unused, a.name)
			continue
		case !slices.Equal(a.Classes, a.IDs) && (l.facts.survival == nil || !slices.Contains(l.facts.survival.names, a.name)):
			covariates = append(covariates, Covariate{a.name, values})
			l.warnOfSpellings(a.String(), values, "categories")
		}
		first = cmp.Or(first, a)
	}
	if first == nil {
		return nil, cmp.Or(misfit, fault.Input.Errorf("%v: the file has no column beside its ids; check its separator", r.option))
	}
	if unused != nil {
		l.warn("left %s out of the covariates (%v)", examples(unused), misfit)
	}
	l.reportCovariates(covariates, first, found)
	return covariates, nil
}

// byName groups the annotations that different files have under one name. Those of one file stay apart.
func byName(annotations []*annotation) [][]*annotation {
	type key struct {
		name, path string
		repeat     int
	}
	seen := make(map[key]int)
	return groupBy(annotations, func(a *annotation) key {
		seen[key{name: a.name, path: a.path}]++
		return key{name: a.name, repeat: seen[key{name: a.name, path: a.path}]}
	})
}

func (l *loader) reportCovariates(covariates []Covariate, first *annotation, found *layout) {
	if covariates == nil {
		return
	}
	l.decide("%s: the covariates are %s%s; they do not affect the clusters", first.path,
		list(collect(covariates, func(c Covariate) string { return c.Name })), l.howMatched(first, found.ids))
	unlisted := positions(found.samples, func(i int) bool { return every(covariates, func(c Covariate) bool { return c.Values[i] == "" }) })
	if unlisted != nil {
		l.decide("%s: %d of %d samples have no covariates, and take no part in their tests", first.path, len(unlisted), found.samples)
	}
}

// findSurvival lines up the times and the events.
func (l *loader) findSurvival(found *layout) (columns []Covariate, _ error) {
	r := l.facts.survival
	if r == nil {
		return nil, nil
	}
	for _, name := range r.names {
		same, err := l.named(r, name)
		if err != nil {
			return nil, err
		}
		values, err := l.gather(same, found, "survival data")
		if err != nil {
			return nil, err
		}
		columns = append(columns, Covariate{same[0].name, values})
	}
	return columns, nil
}

// eventWords says whether a word means that the event took place. cBioPortal writes 1:DECEASED and 0:LIVING.
var eventWords = map[string]bool{
	"1": true, "true": true, "yes": true, "event": true, "dead": true, "died": true, "death": true, "deceased": true,
	"0": false, "false": false, "no": false, "censored": false, "alive": false, "living": false,
}

// readSurvival turns the cells of the time and the event into numbers.
func (l *loader) readSurvival(s *Samples, columns []Covariate) error {
	if columns == nil {
		return nil
	}
	times, events, option := columns[0], columns[1], l.facts.survival.option
	s.Survival = &Survival{times.Name, events.Name, make([]float64, s.count()), make([]bool, s.count())}
	known := 0
	for i := range s.count() {
		time, err := strconv.ParseFloat(cmp.Or(times.Values[i], "NaN"), 64)
		code, _, _ := strings.Cut(loosely(events.Values[i]), ":")
		happened, understood := eventWords[code]
		switch {
		case err != nil || math.IsInf(time, 0):
			return fault.Input.Errorf("%v: column %q has the time %q for sample %q, which is not a number: correct it or, if it marks a missing value, use %v",
				option, times.Name, times.Values[i], s.id(i), naOption.Is(times.Values[i]))
		case time < 0:
			return fault.Input.Errorf("%v: column %q has the negative time %s for sample %q: correct it, or leave the cell empty",
				option, times.Name, times.Values[i], s.id(i))
		case !understood && events.Values[i] != "":
			return fault.Input.Errorf("%v: column %q has %q for sample %q: write 1 where the event took place, and 0 where the sample was censored",
				option, events.Name, events.Values[i], s.id(i))
		case !understood:
			time = math.NaN()
		case !math.IsNaN(time):
			known++
		}
		s.Survival.Times[i], s.Survival.Events[i] = time, happened
	}
	if known == 0 {
		return fault.Input.Errorf("%v: no sample has both a time and an event; check the two columns", option)
	}
	l.decide("the time is %q and the event %q, which %d of %d samples have; they do not affect the clusters", times.Name, events.Name, known, s.count())
	return nil
}

package plan

import "slices"

// attachPublished gives each entry of a data set's published list to the one row that it names.
func attachPublished(list value, rows []Row) {
	for _, entry := range list.list() {
		entry.only(slices.Concat([]string{"method", "variant", "missing-rate"}, scoreNames))
		matches := matchingRows(entry, rows)
		switch {
		case len(matches) == 0:
			entry.fail("these published figures match no row of their data set: check their method, variant and missing-rate")
		case len(matches) > 1:
			entry.fail("these published figures match both %q and %q: add a method, variant or missing-rate", matches[0], matches[1])
		case matches[0].Published != nil:
			entry.fail("%q has published figures twice: keep one", matches[0])
		default:
			matches[0].Published = readScores(entry)
		}
		if entry.err != nil {
			return
		}
	}
}

func matchingRows(entry value, rows []Row) (matches []*Row) {
	method, variant, rate := entry.get("method").word(), entry.get("variant").word(), -1.0
	if v := entry.get("missing-rate"); v.given() {
		rate = v.between(0, 1)
	}
	for i, row := range rows {
		if !row.EachView && (method == "" || method == row.Fit.Method) && (variant == "" || variant == row.Variant) && (rate < 0 || rate == row.Fit.MissingRate) {
			matches = append(matches, &rows[i])
		}
	}
	return matches
}

func readScores(entry value) map[string]float64 {
	scores, largest := make(map[string]float64), 0.0
	for _, name := range scoreNames {
		if v := entry.get(name); v.given() {
			percent := v.between(-100, 100)
			scores[name], largest = percent/100, max(largest, percent)
		}
	}
	if largest <= 1 {
		entry.fail("published figures are in percent, such as acc = 42.6, and none of these is above 1")
	}
	return scores
}

package facet

import (
	"cmp"
	"fmt"
	"strings"
)

// Revision tells apart the releases of Facet that give different results for c. It is ""
// while they are those of the first release, and for a Config that names no known method.
// Keep it with stored results, to know whether new ones can be compared with them.
func (c Config) Revision() string {
	m, err := findMethod(cmp.Or(c.Method, DefaultMethod))
	if err != nil {
		return ""
	}
	var parts []string
	add := func(part string, revision int) {
		if revision > 0 {
			parts = append(parts, fmt.Sprint(part, revision))
		}
	}
	info := m.Info()
	add("m", info.Revision)
	if p, _ := c.partitioner(info); p != nil {
		add("p", p.Revision)
	}
	if c.choosesK() {
		add("k", info.ChoiceRevision)
		if info.NeedsK() {
			if lender := (Config{}).Revision(); lender != "" {
				parts = append(parts, DefaultMethod, lender)
			}
		}
	}
	return strings.Join(parts, "-")
}

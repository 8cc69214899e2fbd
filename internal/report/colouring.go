package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/facetclust/facet/internal/chart"
)

// The names of the colourings.
const (
	byCluster    = "Cluster"
	byConfidence = "Confidence"
	byLabel      = "Known label"
	byMissing    = "Missing views"
)

// colouring puts each mapped sample in a group. The page's script reads it as JSON.
type colouring struct {
	Name   string  `json:"name"`
	Groups []group `json:"groups"`
	// Of has a place in Groups for each of the analysis' rows.
	Of []int `json:"of"`
}

// group is an entry of a map's legend.
type group struct {
	Name string `json:"name"`
	chart.Mark
	// Anchor is the point at which the embedding's map shows the name, if it does.
	Anchor *int `json:"anchor,omitempty"`
}

// groupLetters is the most of a group's name that is shown.
const groupLetters = 60

// colour adds each colouring that the data allows.
func (a *analysis) colour(context.Context) error {
	a.Colourings = []colouring{a.clusterColouring(), a.confidenceColouring()}
	if a.classes != nil {
		a.Colourings = append(a.Colourings, a.labelColouring())
	}
	if a.patterns != nil {
		a.Colourings = append(a.Colourings, a.missingColouring())
	}
	return nil
}

// newColouring adds a grey group, named rest, if groupOf places any row past the given groups.
func (a *analysis) newColouring(name string, groups []group, rest string, groupOf func(row int) int) colouring {
	c := colouring{Name: name, Groups: groups, Of: make([]int, len(a.rows))}
	for point, row := range a.rows {
		if c.Of[point] = min(groupOf(row), len(groups)); c.Of[point] == len(c.Groups) {
			c.Groups = append(c.Groups, group{Name: rest, Mark: chart.Mark{Color: chart.Neutral}})
		}
	}
	for i := range c.Groups {
		c.Groups[i].Name = chart.Shorten(c.Groups[i].Name, groupLetters)
	}
	return c
}

// anchored has the first count groups named on a map.
func (c colouring) anchored(m sheet, count int) colouring {
	members := make([][]int, len(c.Groups))
	for point, g := range c.Of {
		members[g] = append(members[g], point)
	}
	for g, points := range members[:count] {
		if points != nil {
			c.Groups[g].Anchor = new(m.middle(points))
		}
	}
	return c
}

func (a *analysis) clusterColouring() colouring {
	shown := a.Shown()
	groups := make([]group, shown[len(shown)-1].Number+1)
	for c := range groups {
		groups[c] = group{Name: strconv.Itoa(c), Mark: a.Clusters[c].Mark}
	}
	return a.newColouring(byCluster, groups, "smaller clusters", func(row int) int { return a.Result.Clusters[row] }).anchored(a.Maps[0], len(groups))
}

// confidenceColouring has five bins. They are narrower where most confidences are low, as ratios of distances in many dimensions are.
func (a *analysis) confidenceColouring() colouring {
	const bins = 5
	sorted := slices.Sorted(slices.Values(pick(a.Result.Confidence, a.rows)))
	width := 0.2
	for width > 0.05 && float64(sorted[len(sorted)*9/10]) < bins*width/2 {
		width /= 2
	}
	groups := make([]group, bins)
	for i := range groups {
		groups[i] = group{Name: fmt.Sprintf("%.2g–%.2g", width*float64(i), width*float64(i+1)), Mark: chart.Mark{Color: chart.Viridis.At(share(i, bins-1))}}
	}
	groups[bins-1].Name = fmt.Sprintf("%.2g–1", width*(bins-1))
	return a.newColouring(byConfidence, groups, "", func(row int) int { return min(int(float64(a.Result.Confidence[row])/width), bins-1) })
}

// labelColouring gives a class the mark of its cluster, so that on switching only the disagreements change.
func (a *analysis) labelColouring() colouring {
	groups, places := make([]group, len(a.classes)), make(map[string]int)
	for i, known := range a.classes {
		groups[i], places[known.name] = group{Name: known.name, Mark: chart.MarkOf(known.partner)}, i
	}
	rest := "unknown"
	if len(groups) == maxShown {
		rest = "rarer or unknown"
	}
	return a.newColouring(byLabel, groups, rest, func(row int) int { return lookUp(places, a.label(row)) }).anchored(a.Maps[0], len(groups))
}

func (a *analysis) missingColouring() colouring {
	groups, places := make([]group, len(a.Patterns())), make(map[string]int)
	for i, p := range a.Patterns() {
		groups[i], places[p.key] = group{Name: a.PatternName(p), Mark: chart.MarkOf(i)}, i
	}
	return a.newColouring(byMissing, groups, "rarer patterns", func(row int) int { return lookUp(places, string(a.patternKey(nil, row))) })
}

// lookUp returns a key's place, or one past the last.
func lookUp(places map[string]int, key string) int {
	if place, ok := places[key]; ok {
		return place
	}
	return len(places)
}

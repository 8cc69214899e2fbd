package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/chart"
)

const (
	// closeScore is the share of the best k's score from which another is a close rival.
	closeScore = 0.9
	// Under fewSamples, the fit does not test whether there are clusters.
	fewSamples = 20
	// nameLetters is the most of a name that a sentence or a table quotes.
	nameLetters = 28
)

// finding is a sentence or two of the summary, under the title of the section that has the evidence.
type finding struct{ Title, Section, Text string }

// Headline is the report in one line.
func (a *analysis) Headline() string {
	samples := counted(a.Run.Samples, "sample")
	filled := len(slices.DeleteFunc(slices.Clone(a.Run.Sizes), func(size int) bool { return size == 0 }))
	switch {
	case a.Result.Structureless:
		return samples + " show no clear cluster structure"
	case filled == 1:
		return samples + " all fall into one cluster"
	}
	// The space after the number does not break.
	return samples + " fall into " + whole(filled) + "\u00a0" + clarity(a.Cohesion.Kappa(), a.Silhouette)
}

// clarity grades clusters. Training can flatter the silhouette, and few dimensions the neighbours, so both count.
func clarity(kappa, silhouette float64) string {
	switch {
	case kappa >= 0.9 && silhouette >= 0.25:
		return "well-separated clusters"
	case kappa >= 0.8 || (kappa >= 0.5 && silhouette >= 0.15):
		return "clusters that partly overlap"
	}
	return "clusters that overlap heavily"
}

// Warnings returns every reason to doubt the clusters, as sentences.
func (a *analysis) Warnings() []string {
	warnings := slices.Clone(a.Run.Warnings)
	if a.followsMissing {
		warnings = append(warnings, "the clusters largely follow which views a sample has, so they may show how the data was collected: colour the map by missing views")
	}
	return warnings
}

// Findings returns the summary.
func (a *analysis) Findings() []finding {
	findings := []finding{{"Data", "views", a.aboutData()}, {"Clusters", "clusters", a.aboutK()}, {"Clarity", "clusters", a.aboutClarity()}}
	if len(a.Run.Candidates) > 1 {
		findings[1].Section = "choice"
	}
	if len(a.Views) > 1 {
		findings = append(findings, finding{"Views", "views", a.aboutViews()})
	}
	if s := a.Run.Scores; s != nil {
		findings = append(findings, finding{"Labels", "labels", fmt.Sprintf("Against the known labels, which took no part in training, the accuracy is %s, with an NMI of %s and an ARI of %s.",
			score(s.ACC), score(s.NMI), score(s.ARI))})
	}
	return findings
}

func (a *analysis) viewName(v int) string { return chart.Shorten(a.Views[v].Name, nameLetters) }

func (a *analysis) aboutData() string {
	const mostNamed = 6
	text := fmt.Sprintf("%s, described by %s", counted(a.Run.Samples, "sample"), counted(len(a.Views), "view"))
	if len(a.Views) <= mostNamed {
		names := make([]string, len(a.Views))
		for v := range names {
			names[v] = a.viewName(v)
		}
		text += ": " + listed(names)
	}
	if incomplete := a.Incomplete(); incomplete > 0 {
		text += fmt.Sprintf(". A view is missing for %s of them (%s)", whole(incomplete), percent(share(incomplete, a.Run.Samples)))
	}
	return text + "."
}

func (a *analysis) aboutK() string {
	candidates, k := a.Run.Candidates, a.Run.K
	switch len(candidates) {
	case 0:
		return fmt.Sprintf("k = %d was given, and not chosen from the data.", k)
	case 1:
		return fmt.Sprintf("k = %d was the only number to choose from.", k)
	}
	text := fmt.Sprintf("Facet chose k = %d, which scores best from %d to %d.", k, candidates[0].K, candidates[len(candidates)-1].K)
	if a.Result.Structureless {
		return text + " Without cluster structure, that choice means little."
	}
	ranked := slices.SortedStableFunc(slices.Values(candidates), func(c, d facet.Candidate) int { return descending(c.Score, d.Score) })
	var rivals []string
	for _, c := range ranked[1:min(len(ranked), 4)] {
		if c.Score >= closeScore*ranked[0].Score {
			rivals = append(rivals, whole(c.K))
		}
	}
	if rivals == nil {
		return text + " No other comes close."
	}
	return fmt.Sprintf("%s The data supports %s nearly as well.", text, listed(rivals))
}

func (a *analysis) aboutClarity() string {
	weakest := slices.MinFunc(a.Shown(), func(p, q profile) int { return cmp.Compare(p.Silhouette, q.Silhouette) })
	text := fmt.Sprintf("In the input, %s of a sample's nearest neighbours share its cluster, where chance would give %s. The mean silhouette in the embedding is %s, and cluster %d has the lowest (%s).",
		percent(a.Cohesion.Share()), percent(a.Cohesion.Chance()), decimal(a.Silhouette), weakest.Number, decimal(weakest.Silhouette))
	switch {
	case a.Result.Structureless:
		return "Every method returns k clusters, even from noise, and the map may make them look real. " + text
	case a.Run.Samples < fewSamples:
		return text + " With so few samples, chance alone could give these figures."
	}
	return text
}

func (a *analysis) aboutViews() string {
	order := a.viewsByImportance()
	most, least := order[0], order[len(order)-1]
	if a.Views[least].Importance > 0.8*a.Views[most].Importance {
		return "The clusters rest about equally on every view."
	}
	return fmt.Sprintf("The clusters rest most on %s (%s), and least on %s (%s).",
		a.viewName(most), percent(a.Views[most].Importance), a.viewName(least), percent(a.Views[least].Importance))
}

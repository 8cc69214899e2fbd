package covariate

import (
	"math"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/stats"
)

const survivalName = "survival"

// Survival compares how long the clusters' samples stay free of an event.
type Survival struct {
	// Time and Event name the two columns.
	Time, Event string
	// Test is nil if there is nothing to compare.
	Test *Test
	// Courses has an element for each cluster in which some sample has a time.
	Courses []Course
}

// Course is the survival of one cluster.
type Course struct {
	Cluster, Samples, Events int
	// Expected is the number of events that it would have if all clusters fared alike.
	Expected float64
	Curve    stats.Curve
}

func compareSurvival(given *dataset.Survival, clusters []int, k int) *Survival {
	var all []stats.Subject
	byCluster := make([][]stats.Subject, k)
	for i, time := range given.Times {
		if !math.IsNaN(time) {
			subject := stats.Subject{Time: time, Event: given.Events[i], Group: clusters[i]}
			all, byCluster[subject.Group] = append(all, subject), append(byCluster[subject.Group], subject)
		}
	}
	s := &Survival{Time: given.Time, Event: given.Event}
	outcome, expected, ok := stats.LogRank(all, k)
	if ok {
		s.Test = newTest(survivalName, LogRank, len(all), outcome)
	}
	for cluster, own := range byCluster {
		course := Course{Cluster: cluster, Samples: len(own), Expected: expected[cluster], Curve: stats.KaplanMeier(own)}
		for _, step := range course.Curve {
			course.Events += step.Events
		}
		if len(own) > 0 {
			s.Courses = append(s.Courses, course)
		}
	}
	return s
}

package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/facetclust/facet/internal/chart"
	"github.com/facetclust/facet/internal/report/covariate"
)

const (
	// maxCurves is the most clusters whose survival is drawn.
	maxCurves = 20
	// Where a cluster expects under fewEvents, the log-rank statistic is no longer close to chi-squared.
	fewEvents = 5
)

// Courses returns the survival of the largest clusters.
func (a *analysis) Courses() []covariate.Course {
	if a.Covariates.Survival == nil {
		return nil
	}
	courses := a.Covariates.Survival.Courses
	return courses[:min(len(courses), maxCurves)]
}

// Survival shows the Kaplan-Meier curves.
func (a *analysis) Survival() chart.Chart {
	if a.Courses() == nil {
		return nil
	}
	return a.curves()
}

// RiskTimes returns the times at which the page counts the samples at risk.
func (a *analysis) RiskTimes() []plot.Tick { return a.curves().Ticks() }

func (a *analysis) curves() chart.Steps {
	steps := chart.Steps{XLabel: a.Covariates.Survival.Time, YLabel: "share without the event"}
	for _, course := range a.Courses() {
		curve := chart.Staircase{Key: chart.Key{Name: "cluster " + strconv.Itoa(course.Cluster), Mark: chart.MarkOf(course.Cluster)}}
		for _, step := range course.Curve {
			curve.X, curve.Y, curve.Ticked = append(curve.X, step.Time), append(curve.Y, step.Survival), append(curve.Ticked, step.Censored > 0)
		}
		steps.Curves = append(steps.Curves, curve)
	}
	return steps
}

// AboutSurvival gives the outcome of the log-rank test.
func (a *analysis) AboutSurvival() string {
	t := a.Covariates.Survival.Test
	if t == nil {
		return "Survival could not be tested, since no event took place while two clusters were followed."
	}
	verdict := "The clusters differ in survival"
	if t.AdjustedP >= covariate.Significant {
		verdict = "No difference in survival is shown"
	}
	adjusted := ""
	if len(a.Covariates.Columns) > 0 {
		adjusted = ", or " + pValue(t.AdjustedP) + " adjusted"
	}
	text := fmt.Sprintf("%s: on %s, the log-rank test gives a p-value of %s%s.", verdict, counted(t.Samples, "sample"), pValue(t.P), adjusted)
	if slices.ContainsFunc(a.Covariates.Survival.Courses, func(c covariate.Course) bool { return c.Expected > 0 && c.Expected < fewEvents }) {
		text += fmt.Sprintf(" A cluster expects under %d events, which can make that too low.", fewEvents)
	}
	return text
}

func (a *analysis) survivalRows() (rows []row) {
	if s := a.Covariates.Survival; s != nil {
		for _, c := range s.Courses {
			rows = append(rows, row{c.Cluster, c.Samples, c.Events, c.Expected, c.Curve.Median()})
		}
	}
	return rows
}

func (a *analysis) curveRows() (rows []row) {
	if s := a.Covariates.Survival; s != nil {
		for _, c := range s.Courses {
			for _, step := range c.Curve {
				rows = append(rows, row{c.Cluster, step.Time, step.AtRisk, step.Events, step.Censored, step.Survival})
			}
		}
	}
	return rows
}

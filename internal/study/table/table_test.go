package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/chart"
	"github.com/facetclust/facet/internal/study"
	"github.com/facetclust/facet/internal/study/plan"
)

func finished(acc, seconds float64) study.Status {
	return study.Status{State: study.Finished, Result: &study.Result{K: 3, Seconds: seconds, Scores: map[string]float64{"acc": acc}}}
}

func plannedRow(data string, seeds int) plan.Row {
	return plan.Row{Data: data, Seeds: make([]uint64, seeds), Fit: plan.Fit{Method: "auto", Flags: map[string][]string{"clusters": {"3"}}}}
}

func TestFormatsKeepNamesAsTextAndSayWhatIsLacking(t *testing.T) {
	table := &Table{Scores: []string{"acc"}}
	published := plannedRow("=a|b_c", 3)
	published.Published = map[string]float64{"acc": 62.25 / 100}
	table.add(published, []study.Status{finished(0.5, 60), finished(0.6, 120), finished(0.7, 180)})
	table.add(plannedRow(`[\x] 5%&`, 3), []study.Status{finished(0.25, 2), {State: study.Failed}, {State: study.Dead}})
	table.add(plannedRow("<b>", 1), []study.Status{{State: study.NoData}})
	for kind, want := range map[string]string{
		"markdown": `
| Data         | Method |         ACC | Published |            Seeds |    Time |
|--------------|--------|------------:|----------:|-----------------:|--------:|
| =a\|b\_c     | auto   | 60.0 ± 10.0 |      62.3 |                3 | 2.0 min |
| \[\\x\] 5%\& | auto   |        25.0 |           | 1 of 3, 1 failed |   2.0 s |
| \<b\>        | auto   |             |           |          no data |         |
`,
		"csv": `
data,method,acc,acc_deviation,acc_published,seeds,seeds_planned,seeds_failed,seconds
'=a|b_c,auto,60.0000,10.0000,62.2500,3,3,0,120.00
[\x] 5%&,auto,25.0000,,,1,3,1,2.00
<b>,auto,,,,0,1,0,
`,
		"latex": `
\begin{tabular}{llrrrr}
\hline
Data                        & Method &             ACC & Published &            Seeds &    Time \\
\hline
=a\textbar{}b\_c            & auto   & 60.0 $\pm$ 10.0 &      62.3 &                3 & 2.0 min \\
\hline
{[}\textbackslash{}x] 5\%\& & auto   &            25.0 &           & 1 of 3, 1 failed &   2.0 s \\
\hline
\textless{}b\textgreater{}  & auto   &                 &           &          no data &         \\
\hline
\end{tabular}
`,
	} {
		var got strings.Builder
		if err := table.Write(&got, kind); err != nil || "\n"+got.String() != want {
			t.Errorf("%s gave %v and\n%s\nwant%s", kind, err, &got, want)
		}
	}
}

func TestAnUnchosenMixOfPrecisionsIsWarnedOf(t *testing.T) {
	for chosen, want := range map[bool]int{false: 1, true: 0} {
		table := &Table{}
		for _, precision := range []string{"f32", "bf16"} {
			row, status := plannedRow(precision, 1), finished(0.5, 1)
			if status.Result.Precision = precision; chosen {
				row.Fit.Flags["precision"] = []string{precision}
			}
			table.add(row, []study.Status{status})
		}
		if table.checkPrecision(); len(table.Warnings) != want {
			t.Errorf("got the warnings %q, want %d", table.Warnings, want)
		}
	}
}

func TestSeedsOfDifferentDefaultsAreWarnedOf(t *testing.T) {
	with := func(settings map[string]any) study.Status {
		status := finished(1, 1)
		status.Result.Settings = settings
		return status
	}
	table, old := &Table{}, with(map[string]any{"epochs": 5})
	table.add(plannedRow("added", 2), []study.Status{old, with(map[string]any{"epochs": 5, "new": true})})
	table.add(plannedRow("changed", 2), []study.Status{old, with(map[string]any{"epochs": 6})})
	if len(table.Warnings) != 1 || !strings.Contains(table.Warnings[0], "changed, auto differ in epochs") {
		t.Errorf("got the warnings %q", table.Warnings)
	}
}

func TestSeedsThatReadTheInputDifferentlyAreWarnedOf(t *testing.T) {
	table, fewer := &Table{}, finished(1, 1)
	fewer.Result.Samples--
	table.add(plannedRow("same", 2), []study.Status{fewer, fewer})
	table.add(plannedRow("changed", 2), []study.Status{finished(1, 1), fewer})
	if len(table.Warnings) != 1 || !strings.Contains(table.Warnings[0], "changed, auto differ in their samples") {
		t.Errorf("got the warnings %q", table.Warnings)
	}
}

func TestAGridGivesAFigureForEachSetting(t *testing.T) {
	table := &Table{Scores: []string{"acc"}}
	for _, data := range []string{"../A", "a"} {
		for i, status := range []study.Status{finished(0.25, 1), finished(0.5, 1), finished(0.75, 1), {State: study.New}} {
			row := plannedRow(data, 1)
			row.Grid = []plan.Choice{{Key: "x", Value: []string{"10", "2"}[i/2]}, {Key: "y", Value: fmt.Sprint(i % 2)}}
			table.add(row, []study.Status{status})
		}
	}
	var names []string
	figures := table.Figures()
	for _, figure := range figures {
		names = append(names, figure.Name)
		if err := chart.Write(io.Discard, figure.Chart, "svg"); err != nil {
			t.Error(err)
		}
	}
	if want := []string{"a-x", "a-y", "a-x-2", "a-y-2"}; !slices.Equal(names, want) {
		t.Fatalf("got the figures %q, want %q", names, want)
	}
	panel := figures[0].Chart.(chart.Grid).Charts[0].(chart.Lines)
	const want = "[10 2] [{y=0, auto [0 1] [25 75] [0 0]} {y=1, auto [0 1] [50 NaN] [0 0]}]"
	if got := fmt.Sprint(panel.XNames, panel.Series); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLatexWritesGreekAsMath(t *testing.T) {
	const want = `$\lambda$1=0, $\mu$2, $\mu$, $\omega$$\Gamma$$\Omega$`
	if got := latexEscaper.Replace("λ1=0, μ2, \u00b5, ωΓΩ"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

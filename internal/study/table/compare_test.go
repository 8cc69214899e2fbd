package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/study"
)

// contested has three methods on four data sets, and the last method lacks a score on one.
func contested() *Table {
	table := &Table{Scores: []string{"acc"}}
	for d, scores := range [][]float64{{0.9, 0.8, 0.7}, {0.5, 0.5, 0.25}, {0.1 + 0.2, 0.6, 0.3}, {0.7, 0.4}} {
		for m, score := range scores {
			row := plannedRow([]string{"=a", "b", "c", "d"}[d], 1)
			row.Fit.Method = []string{"auto", "x_y", "z"}[m]
			table.add(row, []study.Status{finished(score, 1)})
		}
	}
	return table
}

func TestAComparisonMarksRanksAndTests(t *testing.T) {
	c, err := contested().Compare("acc", "")
	if err != nil || len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "leave out 1 of the 4 data sets, on which some method has no score: d") {
		t.Fatalf("got %+v, %v", c, err)
	}
	for kind, want := range map[string]string{
		"markdown": `
| ACC                           |            auto |            x\_y |               z |
|-------------------------------|----------------:|----------------:|----------------:|
| =a                            |        **90.0** | <ins>80.0</ins> |            70.0 |
| b                             |        **50.0** |        **50.0** |            25.0 |
| c                             | <ins>30.0</ins> |        **60.0** | <ins>30.0</ins> |
| d                             |        **70.0** | <ins>40.0</ins> |                 |
| Mean (3 of 4)                 | <ins>56.7</ins> |        **63.3** |            41.7 |
| Mean rank (3 of 4)            | <ins>1.67</ins> |        **1.50** |            2.83 |
| Above / equal to / below auto |                 |       1 / 1 / 2 |       0 / 1 / 2 |
| Wilcoxon p                    |                 |           1.000 |           0.500 |
| Holm-adjusted p               |                 |           1.000 |           1.000 |
`,
		"csv": `
figure,data,auto,x_y,z
acc,'=a,90.0000,80.0000,70.0000
acc,b,50.0000,50.0000,25.0000
acc,c,30.0000,60.0000,30.0000
acc,d,70.0000,40.0000,
mean,,56.6667,63.3333,41.6667
mean_rank,,1.6667,1.5000,2.8333
higher,,,1,0
equal,,,1,1
lower,,,2,2
p,,,1,0.5
adjusted_p,,,1,1
`,
	} {
		var got strings.Builder
		if err := c.Write(&got, kind); err != nil || "\n"+got.String() != want {
			t.Errorf("%s gave %v and\n%s\nwant%s", kind, err, &got, want)
		}
	}
	var latex strings.Builder
	const want = `\begin{tabular}{lrrr} \hline ACC & auto & x\_y & z \\ \hline =a & \textbf{90.0} & \underline{80.0} & 70.0 \\ b`
	if err := c.Write(&latex, "latex"); err != nil || !strings.HasPrefix(strings.Join(strings.Fields(latex.String()), " "), want) {
		t.Errorf("latex gave %v and\n%s", err, &latex)
	}
}

func TestAComparisonIsAgainstTheNamedMethod(t *testing.T) {
	c, err := contested().Compare("acc", "z")
	if err != nil || c.Methods[2].Test != nil || *c.Methods[1].Test != (PairedTest{Higher: 3, P: 0.25, AdjustedP: 0.5}) {
		t.Errorf("got %+v, %v", c, err)
	}
	if _, err := contested().Compare("acc", "zz"); err == nil || !strings.Contains(err.Error(), `"x_y"`) {
		t.Errorf("an unknown method gave %v", err)
	}
}

func TestSingleViewsShareAColumnOnceAllHaveScores(t *testing.T) {
	table := &Table{}
	for data, last := range []study.Status{finished(0.6, 1), {State: study.New}} {
		row := plannedRow(fmt.Sprint(data), 1)
		table.add(row, []study.Status{finished(0.5, 1)})
		for view, status := range []study.Status{finished(0.4, 1), last} {
			row.EachView, row.View = true, fmt.Sprint(data, view)
			table.add(row, []study.Status{status})
		}
	}
	c, err := table.Compare("acc", "")
	if err != nil || len(c.Methods) != 2 || c.Methods[1].Name != "auto, best view" || c.Data[0].Scores[1].Mean != 0.6 || c.Data[1].Scores[1] != nil {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestARowOfFewerSamplesIsWarnedOf(t *testing.T) {
	table := &Table{}
	for _, samples := range []int{220, 150} {
		row, status := plannedRow("a", 1), finished(1, 1)
		row.View, status.Result.Samples = fmt.Sprint("v", samples), samples
		table.add(row, []study.Status{status})
	}
	if table.checkSamples(); len(table.Warnings) != 1 || !strings.Contains(table.Warnings[0], "v150 alone, auto is scored on only 150 of the 220") {
		t.Errorf("got the warnings %q", table.Warnings)
	}
}

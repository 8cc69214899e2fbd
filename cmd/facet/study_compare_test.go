package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/study"
	"github.com/facetclust/facet/internal/study/table"
)

const demoData = `
[[data]]
name = "demo"
inputs = ["shape.csv", "colour.csv"]
labels = "classes.csv"
k = 4
`

func (s testStudy) beside(name string) string { return filepath.Join(filepath.Dir(string(s)), name) }

func (s testStudy) rows(t *testing.T, args ...string) []table.Row {
	t.Helper()
	var results table.Table
	must(t, json.Unmarshal([]byte(s.call(t, append([]string{"table", "--json"}, args...)...)), &results))
	return results.Rows
}

func TestPartitionsShareOneTraining(t *testing.T) {
	t.Parallel()
	const network = "methods = 'mcmvc-m'\nset = { hidden = 8, latent = 4, predictor = 4, epochs = 20 }\n"
	s, alone := newStudy(t, network+"partition = ['auto', 'spectral', 'ward']"+demoData), newStudy(t, network+"partition = 'ward'"+demoData)
	s.call(t, "run", "--jobs=3")
	alone.call(t, "run")
	trials := s.trials(t)
	trained := func(trial study.Status) bool { return strings.Contains(fileOf(trial, "log.txt"), "20/20") }
	if reusing := slices.DeleteFunc(slices.Clone(trials), trained); len(reusing) != 2 {
		t.Errorf("%d of 3 trials trained", 3-len(reusing))
	}
	if model := fileOf(trials[2], output.ModelFile); model == "" || model != fileOf(alone.trials(t)[0], output.ModelFile) {
		t.Error("the model differs from that of a trial that trained")
	}

	// A trial whose siblings' models are gone or damaged trains its own.
	must(t, os.Remove(filepath.Join(trials[0].Dir, output.ModelFile)))
	must(t, os.WriteFile(filepath.Join(trials[1].Dir, output.ModelFile), []byte("damaged"), 0o666))
	must(t, os.RemoveAll(trials[2].Dir))
	if s.call(t, "run"); !trained(trials[2]) {
		t.Errorf("the trial did not train:\n%s", fileOf(trials[2], "log.txt"))
	}
}

func TestEachViewAloneIsTheFitOfThatView(t *testing.T) {
	t.Parallel()
	s := newStudy(t, "methods = 'kmeans'\n"+demoData+`suite = "small"
scale = ["zscore", "2=l2"]
kind = "shape=embedding"
[[variant]]
name = "alone"
each-view = true
[[variant]]
name = "by hand"
views = "shape"
scale = "zscore"
kind = "embedding"
[[variant]]
name = "refitted"
resamples = 2
[[data]]
inputs = "absent.csv"
`)
	if err := s.command(t, "run").Run(); err == nil {
		t.Error("a plan with an absent input succeeded")
	}
	s.wantStates(t, study.Finished, study.Finished, study.Finished, study.NoData, study.NoData, study.NoData)
	if record := fileOf(s.trials(t)[1], output.RunFile); !strings.Contains(record, "--scale=l2") || strings.Contains(record, "--kind") {
		t.Errorf("the second view was fitted as %s", record)
	}
	var got []string
	for _, row := range s.rows(t, "--suite=small") {
		got = append(got, fmt.Sprint(row.View, " ", len(row.Seeds), " ", row.Stability != nil))
	}
	if want := []string{"shape 1 false", "colour 1 false", " 1 false", " 1 true"}; !slices.Equal(got, want) {
		t.Errorf("got the rows %q, want %q", got, want)
	}
}

func TestAnotherProgramsClustersAreScored(t *testing.T) {
	t.Parallel()
	s := newStudy(t, "methods = 'kmeans'\n"+demoData+`[data.external]
"by id" = ["reversed.csv", "classes.csv"]
short = "short.csv"
strange = "strange.csv"
misnamed = "reversed.csv:nope"
absent = "absent.csv"
`)
	lines := strings.Split(strings.TrimSpace(readText(t, s.beside("classes.csv"))), "\n")
	slices.Reverse(lines[1:])
	for name, text := range map[string]string{
		"reversed.csv": strings.Join(lines, "\n"), "short.csv": strings.Join(lines[:len(lines)-2], "\n"), "strange.csv": "id,cluster\nx,1\ny,2",
	} {
		must(t, os.WriteFile(s.beside(name), []byte(text), 0o666))
	}
	if err := s.command(t, "run").Run(); err == nil {
		t.Error("a plan with bad files succeeded")
	}
	s.wantStates(t, study.Finished, study.Finished, study.Finished, study.Failed, study.Failed, study.Failed, study.NoData)
	trials := s.trials(t)[3:]
	for i, want := range []string{"short.csv: 2 of the ", "strange.csv: the labels and the samples have no id in common", `no column or variable "nope"`, "absent.csv"} {
		if !strings.Contains(trials[i].Detail, want) {
			t.Errorf("got %q, want %q", trials[i].Detail, want)
		}
	}
	if row := s.rows(t)[1]; row.Method != "by id" || !slices.Equal(row.Scores["acc"].Values, []float64{1, 1}) || row.K.Mean != 4 || row.Seconds != nil {
		t.Errorf("got the row %+v", row)
	}
	if got := s.call(t, "table", "--compare=ari"); !strings.Contains(got, "**100.0 ± 0.0**") {
		t.Errorf("got the comparison\n%s", got)
	}
}

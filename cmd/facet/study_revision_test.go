package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/study"
)

// say runs a subcommand that must succeed, and returns its result and its notes.
func (s testStudy) say(t *testing.T, args ...string) (result, notes string) {
	t.Helper()
	var stderr strings.Builder
	command := s.command(t, args...)
	command.Stderr = &stderr
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("facet study %q: %v: %s", args, err, &stderr)
	}
	return string(printed), stderr.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func replaceIn(t *testing.T, path, old, replacement string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(strings.ReplaceAll(readText(t, path), old, replacement)), 0o666))
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// The first release ran stored-auto, but for one seed, and printed its table.csv. Never make them again.
func TestAStoredStudyOfAutoKeepsItsTableAndGoesOn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(repository+"internal/study/testdata/stored-auto")))
	s, stored := testStudy(filepath.Join(dir, "plan.toml")), readText(t, filepath.Join(dir, "table.csv"))
	changed := facet.Config{}.Revision() != ""
	got, notes := s.say(t, "table", "--format=csv")
	if got != stored || strings.Contains(notes, "stored results of auto (revision original)") != changed {
		t.Errorf("got the table\n%s%s\nwant\n%s", got, notes, stored)
	}

	// A job that was queued before Facet was updated.
	queued := filepath.Join(dir, "results", "trials", "989a55faabdae8ac")
	replaceIn(t, filepath.Join(queued, "trial.json"), "/study", filepath.ToSlash(dir))
	runIn(t, dir, "facet", "study", "work", queued)
	if trial := s.trials(t)[2]; !trial.Done() || (trial.Dir == queued) != (facet.Config{K: 3}.Revision() == "") {
		t.Errorf("the queued trial became %+v", trial)
	}
}

func TestRevisionsAreNeverMixed(t *testing.T) {
	t.Parallel()
	s := newStudy(t, "methods = 'kmeans'\nseeds = [1, 2]\n[[data]]\ninputs = 'shape.csv'\nlabels = 'classes.csv'\nk = 4")
	s.call(t, "run")
	// As if another release, which scored otherwise, had run them.
	var others []string
	for _, trial := range s.trials(t) {
		identity, _, _ := strings.Cut(filepath.Base(trial.Dir), "-")
		other := filepath.Join(filepath.Dir(trial.Dir), identity+"-m0")
		must(t, os.Rename(trial.Dir, other))
		must(t, os.WriteFile(filepath.Join(other, output.RunFile), []byte(`{"k": 4, "scores": {"acc": 0.125}}`), 0o666))
		replaceIn(t, filepath.Join(other, "trial.json"), "\n}", `, "revision": "m0"}`)
		others = append(others, other)
	}
	const stored = "12.5 ± 0.0"
	wantIn(t, s.call(t, "status"), "2 finished", "Outdated: 2 ", "seed 1 (outdated)")
	table, notes := s.say(t, "table")
	wantIn(t, table+notes, stored, "stored results of kmeans (revision m0)")

	// A third seed, which that release had queued, is fitted under today's key, and stays out of their row.
	replaceIn(t, string(s), "[1, 2]", "[1, 2, 3]")
	third := s.trials(t)[2].Dir
	identity, _, _ := strings.Cut(filepath.Base(third), "-")
	queued := filepath.Join(filepath.Dir(third), identity+"-m0")
	must(t, os.CopyFS(queued, os.DirFS(others[0])))
	must(t, os.Remove(filepath.Join(queued, output.RunFile)))
	replaceIn(t, filepath.Join(queued, "trial.json"), `"seed": 1`, `"seed": 3`)
	runIn(t, ".", "facet", "study", "work", queued)
	if trial := s.trials(t)[2]; !trial.Done() || fileOf(study.Status{Dir: queued}, output.RunFile) != "" {
		t.Errorf("the queued trial became %+v", trial)
	}
	table, notes = s.say(t, "table")
	wantIn(t, table+notes, stored, "2 of 3", "(1 in all), which the table leaves out")

	_, notes = s.say(t, "run")
	wantIn(t, notes, "fitting 2 of the finished trials again", "[2/2] finished")
	table, notes = s.say(t, "table")
	wantIn(t, notes, "--revision m0 shows them")
	if strings.Contains(table, "12.5") || strings.Contains(table, " of 3") {
		t.Errorf("after the run, the table is\n%s", table)
	}
	wantIn(t, s.call(t, "table", "--revision=m0"), stored, "2 of 3")
	if s.command(t, "table", "--revision=m7").Run() == nil {
		t.Error("a revision without results was accepted")
	}
}

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/study"
)

// slowPlan has one trial that lasts long enough to be stopped halfway, and then three quick ones.
const slowPlan = `
scores = ["acc", "ami"]
[[data]]
name = "$(exit 1) 'demo'"
inputs = ["shape.csv", "colour.csv"]
labels = "classes.csv"
k = 4
[[variant]]
name = "slow"
methods = "mcmvc-m"
set = { hidden = 8, latent = 4, predictor = 4, epochs = 300 }
[[variant]]
name = "quick"
methods = "kmeans"
seeds = [1, 2, 3]
`

// testStudy is the path of a plan.
type testStudy string

// newStudy puts a plan and the demo's data in a folder whose name a shell, or sbatch, might act on.
func newStudy(t *testing.T, plan string) testStudy {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "it's $HOME; 100%j `true`")
	if _, _, err := writeDemoData(dir, false); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "plan.toml")
	if err := os.WriteFile(path, []byte(plan), 0o666); err != nil {
		t.Fatal(err)
	}
	return testStudy(path)
}

func (s testStudy) command(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "facet", slices.Concat([]string{"study"}, args, []string{string(s)})...)
	command.Stderr = t.Output()
	return command
}

// call runs a subcommand that must succeed, and returns its result.
func (s testStudy) call(t *testing.T, args ...string) string {
	t.Helper()
	printed, err := s.command(t, args...).Output()
	if err != nil {
		t.Fatalf("facet study %q: %v", args, err)
	}
	return string(printed)
}

// start begins a local run, and returns once the slow trial is training.
func (s testStudy) start(t *testing.T) *exec.Cmd {
	t.Helper()
	slow, command := s.trials(t)[0], s.command(t, "run")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	s.await(t, func() bool { return epochLines(slow) > 0 })
	return command
}

func (s testStudy) await(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting:\n%s", s.call(t, "status"))
		}
	}
}

func (s testStudy) trials(t *testing.T) []study.Status {
	t.Helper()
	var result standing
	if err := json.Unmarshal([]byte(s.call(t, "status", "--json")), &result); err != nil {
		t.Fatal(err)
	}
	return result.Trials
}

func (s testStudy) wantStates(t *testing.T, want ...study.State) {
	t.Helper()
	if trials := s.trials(t); !slices.EqualFunc(trials, want, func(a study.Status, b study.State) bool { return a.State == b }) {
		t.Fatalf("got %+v, want the states %v", trials, want)
	}
}

// wantResultsOf checks that two studies have the same table and, byte for byte, the same models.
func (s testStudy) wantResultsOf(t *testing.T, other testStudy) {
	t.Helper()
	got, want := s.call(t, "table", "--format=csv", "--no-time"), other.call(t, "table", "--format=csv", "--no-time")
	if got != want {
		t.Errorf("got the table\n%s\nwant\n%s", got, want)
	}
	others := other.trials(t)
	for i, trial := range s.trials(t) {
		if model := fileOf(trial, output.ModelFile); model == "" || model != fileOf(others[i], output.ModelFile) {
			t.Errorf("the models of %s differ", trial.Name)
		}
	}
}

// fileOf returns "" if the trial has no such file.
func fileOf(trial study.Status, name string) string {
	content, _ := os.ReadFile(filepath.Join(trial.Dir, name))
	return string(content)
}

// epochLines counts the lines of progress, over all attempts.
func epochLines(trial study.Status) int { return strings.Count(fileOf(trial, "log.txt"), "0/300") }

// attempts counts how often the trial's input was read.
func attempts(trial study.Status) int {
	return strings.Count(fileOf(trial, "log.txt"), "the labels are")
}

func wantCheckpoint(t *testing.T, trial study.Status) {
	t.Helper()
	if fileOf(trial, output.CheckpointFile) == "" {
		t.Fatalf("no checkpoint was left, after:\n%s", fileOf(trial, "log.txt"))
	}
}

func TestStudyStopsAndResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it sends signals")
	}
	t.Parallel()
	straight, s := newStudy(t, slowPlan), newStudy(t, slowPlan)
	straight.call(t, "run", "--jobs=2")

	run := s.start(t)
	s.wantStates(t, study.Running, study.New, study.New, study.New)
	if err := run.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := run.Wait(); run.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("the run ended with %v", err)
	}
	s.wantStates(t, study.Dead, study.New, study.New, study.New)
	wantCheckpoint(t, s.trials(t)[0])

	s.call(t, "run")
	s.wantResultsOf(t, straight)
}

func TestWorkersDoNotOutliveAKilledStudy(t *testing.T) {
	t.Parallel()
	s := newStudy(t, slowPlan)
	run := s.start(t)
	if err := run.Process.Kill(); err != nil || run.Wait() == nil {
		t.Fatal("the run was not killed:", err)
	}
	s.await(t, func() bool { return s.trials(t)[0].State != study.Running })
	s.wantStates(t, study.Dead, study.New, study.New, study.New)
	wantCheckpoint(t, s.trials(t)[0])
}

func TestTwoRunsShareTheTrials(t *testing.T) {
	t.Parallel()
	s := newStudy(t, slowPlan)
	first := s.start(t)
	s.call(t, "run", "--jobs=3")
	s.wantStates(t, study.Finished, study.Finished, study.Finished, study.Finished)
	if err := first.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, trial := range s.trials(t) {
		if attempts(trial) != 1 {
			t.Errorf("%s ran %d times", trial.Name, attempts(trial))
		}
	}
}

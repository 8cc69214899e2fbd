package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/vbauerster/mpb/v8"

	"github.com/facetclust/facet"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"facet": main})
}

// tinyFlags make a fit take a moment.
const tinyFlags = "--method mcmvc-m --set hidden=8 --set latent=4 --set predictor=4 --set epochs=2"

// TestScripts runs the scripts in testdata. Each starts with the demo's tables in
// its folder: shape.csv, colour.csv and classes.csv.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			_, _, err := writeDemoData(env.WorkDir, false)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"tinyfit": tinyFit, "fails": fails, "json": isJSON, "placed": placedAlike},
	})
}

// tinyFit is the script command "tinyfit ARGS...": a quick facet fit that succeeds.
func tinyFit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("facet", append(strings.Fields("fit "+tinyFlags), args...)...))
}

// fails is "fails STATUS ARGS...": facet ARGS ends with that status, no result,
// and an error that is the last line of stderr.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec("facet", args[1:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", exit, args[0])
	}
	lines := strings.Split(strings.TrimSuffix(ts.ReadFile("stderr"), "\n"), "\n")
	if ts.ReadFile("stdout") != "" || !strings.HasPrefix(lines[len(lines)-1], "facet: ") {
		ts.Fatalf("want no result, and a one-line error")
	}
}

// placedAlike is "placed PREDICTION LABELS": the two files have the same ids, clusters and confidences.
func placedAlike(ts *testscript.TestScript, _ bool, args []string) {
	lastColumn := regexp.MustCompile(`,[^,\n]*\n`)
	if lastColumn.ReplaceAllString(ts.ReadFile(args[0]), "\n") != lastColumn.ReplaceAllString(ts.ReadFile(args[1]), "\n") {
		ts.Fatalf("%s and %s differ", args[0], args[1])
	}
}

// isJSON is "json FILE": the file holds one JSON value and nothing else.
func isJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), new(any)))
}

func TestBarsCloseAfterUnfinishedAndEmptyStages(t *testing.T) {
	var screen strings.Builder
	display := &progressBars{bars: mpb.New(mpb.WithOutput(&screen), mpb.WithAutoRefresh())}
	for _, p := range []facet.Progress{
		{Stage: "skipped"},
		{Stage: "pretrain", Epochs: 1}, {Stage: "pretrain", Epoch: 1, Epochs: 1},
		{Stage: "contrast", Epochs: 9}, {Stage: "contrast", Epoch: 1, Epochs: 9},
	} {
		display.update(p)
	}
	display.close()
	for _, want := range []string{"pretrain", "1/1", "done", "contrast", "1/9"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("the screen lacks %q:\n%s", want, &screen)
		}
	}
}

//go:build unix

package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/facetclust/facet/internal/output"
)

// longFit is a fit that lasts long enough to be signalled.
type longFit struct {
	*testing.T
	views []string
}

// run sends the signal once the log mentions at, and returns the exit status and the log.
func (f longFit) run(dir, at string, signal os.Signal, flags ...string) (int, string) {
	f.Helper()
	args := slices.Concat(strings.Fields("fit -k 4 --no-report --threads 1 "+tinyFlags+" --set epochs=300"), []string{"-o", dir}, f.views, flags)
	command := exec.CommandContext(f.Context(), "facet", args...)
	stderr, err := command.StderrPipe()
	if err != nil {
		f.Fatal(err)
	}
	if err := command.Start(); err != nil {
		f.Fatal(err)
	}
	var log strings.Builder
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		log.WriteString(lines.Text() + "\n")
		if signal != nil && strings.Contains(lines.Text(), at) {
			if err := command.Process.Signal(signal); err != nil {
				f.Fatal(err)
			}
		}
	}
	_ = command.Wait() // The status says all.
	return command.ProcessState.ExitCode(), log.String()
}

func (f longFit) read(dir, name string) []byte {
	f.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return content
}

func TestAStoppedFitResumesToTheSameBytes(t *testing.T) {
	views, _, err := writeDemoData(t.TempDir(), false)
	if err != nil {
		t.Fatal(err)
	}
	f, unbroken, broken := longFit{t, views}, t.TempDir(), t.TempDir()
	expect := func(wantStatus int, wantLog, dir, at string, signal os.Signal, flags ...string) string {
		t.Helper()
		status, log := f.run(dir, at, signal, flags...)
		if status != wantStatus || !strings.Contains(log, wantLog) {
			t.Fatalf("%v: got status %d, want %d and %q in:\n%s", flags, status, wantStatus, wantLog, log)
		}
		return log
	}
	expect(0, "epoch 300/300", unbroken, "", nil, "--resume")

	expect(exitInterrupted, "interrupted; run the same command with --resume", broken, "epoch 30/", os.Interrupt)
	if files, _ := os.ReadDir(broken); len(files) != 1 || files[0].Name() != output.CheckpointFile {
		t.Errorf("the interrupted fit left %v", files)
	}
	expect(exitFailure, "holds an unfinished fit", broken, "", nil)
	expect(exitFailure, "--seed is 0, and this fit's is 5", broken, "", nil, "--resume", "--seed=5")
	expect(exitInterrupted, "interrupted", broken, "train: epoch", syscall.SIGTERM, "--resume")
	expect(-1, "train: epoch", broken, "train: epoch", syscall.SIGKILL, "--resume")
	if log := expect(0, "epoch 300/300", broken, "", nil, "--resume"); strings.Contains(log, "epoch 30/") {
		t.Errorf("the resumed fit started again:\n%s", log)
	}

	for _, name := range []string{output.LabelsFile, output.EmbeddingFile, output.ModelFile} {
		if !bytes.Equal(f.read(broken, name), f.read(unbroken, name)) {
			t.Errorf("%s differs from an unbroken fit's", name)
		}
	}
	if files, _ := os.ReadDir(broken); len(files) != 4 {
		t.Errorf("the finished fit left %v", files)
	}
}

// Each precision stands in for a CPU on which auto means it, so one of the two is foreign to this machine.
func TestAutoResumesInTheCheckpointsPrecision(t *testing.T) {
	views, _, err := writeDemoData(t.TempDir(), false)
	must(t, err)
	f := longFit{t, views}
	for _, precision := range []string{"f32", "bf16"} {
		dir := t.TempDir()
		f.run(dir, "epoch 30/", os.Interrupt, "--set=epochs=100", "--precision="+precision)
		if status, log := f.run(dir, "", nil, "--set=epochs=100", "--resume"); status != 0 || strings.Contains(log, "epoch 10/") {
			t.Fatalf("a fit in %s did not go on:\n%s", precision, log)
		}
		wantIn(t, string(f.read(dir, output.RunFile)), `"precision": "`+precision)
	}
}

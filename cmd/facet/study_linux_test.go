package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/facetclust/facet/internal/study"
	"github.com/facetclust/facet/internal/study/slurm/slurmtest"
)

const slurmOptions = `
[slurm]
partition = "low"
time = "10:00"
cpus = 1
memory = "200M"
options = ["--comment=a b"]
`

// pause keeps a running trial from finishing. Slurm wakes a job before it ends it.
func pause(t *testing.T, trial study.Status) {
	t.Helper()
	lock, err := os.Open(filepath.Join(trial.Dir, "lock"))
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	holder := syscall.Flock_t{Type: syscall.F_RDLCK}
	if err := syscall.FcntlFlock(lock.Fd(), syscall.F_GETLK, &holder); err != nil || holder.Pid <= 0 {
		t.Fatal("no process has the trial:", err)
	}
	if err := syscall.Kill(int(holder.Pid), syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
}

func TestSlurmGivesTheLocalTable(t *testing.T) {
	slurmtest.Start(t)
	local, s := newStudy(t, slowPlan), newStudy(t, slowPlan+slurmOptions)
	local.call(t, "run")

	// Four trials take two arrays. A second run finds them queued.
	for range 2 {
		s.call(t, "run", "--on=slurm", "--sbatch=--hold", "--sbatch=--time=20")
	}
	queue := slurmtest.Call(t, "squeue", "--noheader", "--array", "--sort=i", "--format=%K %P %l %c %m %k")
	if want := "0 ?\n1 ?\n2 ?\n0 ?"; queue != strings.ReplaceAll(want, "?", "low 20:00 1 200M a b") {
		t.Fatalf("the queue holds\n%s", queue)
	}
	t.Run("a user's filter hides no job", func(t *testing.T) {
		t.Setenv("SQUEUE_PARTITION", "high")
		s.wantStates(t, study.Queued, study.Queued, study.Queued, study.Queued)
	})

	slow := s.trials(t)[0]
	trainAfter := func(program string, args ...string) {
		t.Helper()
		before := epochLines(slow)
		slurmtest.Call(t, program, args...)
		s.await(t, func() bool { return epochLines(slow) > before })
		pause(t, slow)
		s.wantStates(t, study.Running, study.Queued, study.Queued, study.Queued)
	}

	// A job of higher priority pre-empts the trial.
	trainAfter("scontrol", "release", slow.Job)
	slurmtest.Call(t, "sbatch", "--output=/dev/null", "--wrap=exec sleep 600")
	s.await(t, func() bool { return s.trials(t)[0].State != study.Running })
	s.wantStates(t, study.Queued, study.Queued, study.Queued, study.Queued)
	wantCheckpoint(t, slow)

	// It goes on by itself, until it is cancelled.
	trainAfter("scancel", "--partition=high")
	slurmtest.Call(t, "scancel", "--partition=low")
	slurmtest.AwaitEmptyQueue(t)
	s.wantStates(t, study.Dead, study.Dead, study.Dead, study.Dead)
	wantCheckpoint(t, slow)

	s.call(t, "run", "--on=slurm", "--jobs=1")
	slurmtest.AwaitEmptyQueue(t)
	s.wantStates(t, study.Finished, study.Finished, study.Finished, study.Finished)
	s.wantResultsOf(t, local)
	if attempts(slow) != 3 || epochLines(slow) > epochLines(local.trials(t)[0]) {
		t.Errorf("want three attempts, each going on from the last, and got:\n%s", fileOf(slow, "log.txt"))
	}
}

// limitedSbatch refuses an array as a cluster with MaxSubmitJobs=3 does. That limit needs an accounting database.
const limitedSbatch = `#!/bin/sh
for word; do case $word in --array=0-*) last=${word#--array=0-};; esac; done
if [ $(($(squeue --noheader --array | wc -l) + last)) -ge 3 ]; then
  echo "sbatch: error: AssocMaxSubmitJobLimit" >&2
  echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
  exit 1
fi
PATH=${PATH#*:} exec sbatch "$@"
`

func TestAStudySubmitsWhatFitsTheLimitOnJobs(t *testing.T) {
	slurmtest.Start(t)
	s := newStudy(t, "methods = 'kmeans'\nseeds = [1, 2, 3, 4]\n[[data]]\ninputs = 'shape.csv'\nk = 4")
	if s.command(t, "run", "--on=slurm", "--sbatch=--partition=absent").Run() == nil {
		t.Fatal("an unknown partition was accepted")
	}
	s.wantStates(t, study.New, study.New, study.New, study.New)

	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "sbatch"), []byte(limitedSbatch), 0o777))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	slurmtest.Call(t, "sbatch", "--hold", "--array=0-0", "--output=/dev/null", "--wrap=true")
	for range 2 {
		_, notes := s.say(t, "run", "--on=slurm", "--sbatch=--hold")
		wantIn(t, notes, "no room for 2 of the trials")
		s.wantStates(t, study.Queued, study.Queued, study.New, study.New)
	}

	slurmtest.Call(t, "scancel", "--name=wrap")
	s.await(t, func() bool { return !strings.Contains(slurmtest.Call(t, "squeue", "--format=%j"), "wrap") })
	s.call(t, "run", "--on=slurm", "--sbatch=--hold")
	s.wantStates(t, study.Queued, study.Queued, study.Queued, study.New)
}

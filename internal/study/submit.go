package study

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/facetclust/facet/internal/study/slurm"
)

// script is a job array's script, but for its keys. Nothing from the plan is in
// it: the worker comes as its arguments, and the output folder as its directory.
// exec leaves one process, which gets Slurm's SIGTERM and saves a checkpoint.
const script = `#!/bin/sh
set -eu
task() { shift "$SLURM_ARRAY_TASK_ID"; echo "$1"; }
key=$(task %s)
exec "$@" --threads="${SLURM_CPUS_ON_NODE:-1}" "` + trialsDir + `/$key"
`

// Cluster says how to run trials on Slurm.
type Cluster struct {
	// Worker is a command that calls Work on the folder that is appended to it, and takes --threads.
	Worker []string
	// Jobs bounds the trials of one array that run at once. 0 is no bound.
	Jobs int
	// Sbatch holds options that win over the plan's.
	Sbatch []string
	// Report is told of each array that was queued.
	Report func(id string, trials int)
}

// Submit queues the trials that are due, in as many job arrays as the cluster's limit takes.
func (s *Study) Submit(ctx context.Context, cluster Cluster) error {
	limit, err := slurm.MaxTasks(ctx)
	if err != nil {
		return err
	}
	held, err := s.lockSubmission(ctx)
	if err != nil {
		return err
	}
	defer held.Close()
	statuses, err := s.Status(ctx)
	if err != nil {
		return err
	}
	var due []*Trial
	for i, status := range statuses {
		if status.State.Due() {
			due = append(due, s.Trials[i])
		}
	}
	for trials := range slices.Chunk(due, limit) {
		id, err := s.submitArray(ctx, cluster, trials)
		if err != nil {
			return err
		}
		cluster.Report(id, len(trials))
	}
	return nil
}

// lockSubmission makes runs take turns, so that each sees what the last has queued.
func (s *Study) lockSubmission(ctx context.Context) (*os.File, error) {
	dir := filepath.Join(s.Plan.Output, slurmDir)
	if err := s.create(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if held, err := lock(filepath.Join(dir, lockFile)); !errors.Is(err, errLocked) {
			return held, err
		}
		time.Sleep(pollInterval)
	}
	return nil, ctx.Err()
}

// submitArray records the array before it submits it, and under a name and not a
// job id. So no job goes unknown, even if sbatch is cut off before it answers.
func (s *Study) submitArray(ctx context.Context, cluster Cluster, trials []*Trial) (id string, err error) {
	var keys []string
	for _, t := range trials {
		if err := t.prepare(); err != nil {
			return "", err
		}
		keys = append(keys, t.Key)
	}
	name := "facet-" + strings.ToLower(rand.Text()[:12])
	base := filepath.Join(s.Plan.Output, slurmDir, name)
	if err := writeJSON(base+".json", keys); err != nil {
		return "", err
	}
	err = Write(base+".sh", func(w io.Writer) error {
		_, err := fmt.Fprintf(w, script, strings.Join(keys, " "))
		return err
	})
	if err != nil {
		return "", err
	}
	return slurm.Array{
		Name: name, Tasks: len(trials), AtOnce: cluster.Jobs,
		Dir: s.Plan.Output, LogDir: filepath.Dir(base),
		Options: slices.Concat(s.Plan.Sbatch, cluster.Sbatch),
		Command: slices.Concat([]string{base + ".sh"}, cluster.Worker),
	}.Submit(ctx)
}

// tasks returns the Slurm tasks that have not ended, by their trials' keys. It
// asks Slurm only if an unfinished trial was ever submitted.
func (s *Study) tasks(ctx context.Context) (map[string]slurm.Task, error) {
	keysOf, names, err := s.unfinishedArrays()
	if len(names) == 0 {
		return nil, err
	}
	tasks, err := slurm.Tasks(ctx, names)
	// The folder may have been copied from the cluster.
	if err != nil && !errors.Is(err, slurm.ErrAbsent) {
		return nil, fmt.Errorf("cannot tell queued trials from dead ones: %w", err)
	}
	byKey := make(map[string]slurm.Task)
	for _, task := range tasks {
		if keys := keysOf[task.Array]; task.Index < len(keys) {
			byKey[keys[task.Index]] = task
		}
	}
	return byKey, nil
}

// unfinishedArrays returns the recorded arrays that hold an unfinished trial of this study.
func (s *Study) unfinishedArrays() (keysOf map[string][]string, names []string, err error) {
	dir := filepath.Join(s.Plan.Output, slurmDir)
	records, _ := fs.Glob(os.DirFS(dir), "facet-*.json") // The pattern is valid.
	if records == nil {
		return nil, nil, nil
	}
	unfinished := make(map[string]bool)
	for i, status := range s.Look() {
		unfinished[s.Trials[i].Key] = status.State != Finished
	}
	keysOf = make(map[string][]string)
	for _, record := range records {
		var keys []string
		if err := readJSON(filepath.Join(dir, record), &keys); err != nil {
			return nil, nil, fmt.Errorf("%w: delete it once its jobs have ended", err)
		}
		if slices.ContainsFunc(keys, func(key string) bool { return unfinished[key] }) {
			name := strings.TrimSuffix(record, ".json")
			keysOf[name], names = keys, append(names, name)
		}
	}
	return keysOf, names, nil
}

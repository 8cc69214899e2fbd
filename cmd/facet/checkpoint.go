package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/output"
)

// resumableError marks the error of a fit that left a checkpoint.
type resumableError struct {
	error
	checkpoint string
}

func (e resumableError) Unwrap() error { return e.error }

func (job *fitJob) checkpointPath() string { return filepath.Join(job.dir, output.CheckpointFile) }

func (job *fitJob) hasCheckpoint() bool {
	_, err := os.Stat(job.checkpointPath())
	return err == nil
}

// checkUnfinished keeps a new fit from overwriting the checkpoint of an unfinished one.
func (job *fitJob) checkUnfinished() error {
	if job.hasCheckpoint() && !job.resume && !job.force {
		return fmt.Errorf("%s holds an unfinished fit: use --resume to finish it, --force to start again, or choose another -o", job.dir)
	}
	return nil
}

// checkpoints saves into the fit's folder. A failure, such as a full disk, is no reason
// to lose the training, so it is only a warning.
func (job *fitJob) checkpoints(c *console) (checkpoints facet.CheckpointOptions, err error) {
	failing := false
	checkpoints.Save = func(write func(io.Writer) error) error {
		err := output.WriteAll(output.File{Path: job.checkpointPath(), Write: write})
		if err != nil && !failing {
			c.warn(fmt.Sprintf("no checkpoint was saved: %v", err))
		}
		failing = err != nil
		return nil
	}
	if job.resume {
		checkpoints.Resume, err = loadCheckpoint(job.checkpointPath())
	}
	return checkpoints, err
}

// loadCheckpoint returns nil if there is none, so that a script can always pass --resume.
func loadCheckpoint(path string) (*facet.Checkpoint, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	checkpoint, err := facet.LoadCheckpoint(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return checkpoint, nil
}

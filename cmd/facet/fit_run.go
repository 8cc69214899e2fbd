package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/report"
	"github.com/facetclust/facet/metrics"
)

// run reads the input, fits, and writes the files.
func (job *fitJob) run(ctx context.Context, paths []string, c *console) (output.Run, error) {
	started := time.Now()
	if err := cmp.Or(job.checkNotRead(paths, job.outputs()...), job.checkUnfinished(), output.Check(job.force, job.outputs()...)); err != nil {
		return output.Run{}, err
	}
	data, err := job.read(ctx, job.config.ReadData, paths, job.config.Seed)
	if err != nil {
		return output.Run{}, err
	}
	c.explain(data)
	inputs, err := output.Inputs(paths)
	if err != nil {
		return output.Run{}, err
	}
	reading := time.Since(started)
	result, err := job.fit(ctx, data, c)
	if err != nil {
		return output.Run{}, err
	}
	run := job.describe(data, result)
	if empty := slices.Index(run.Sizes, 0); empty >= 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("only %d of the %d clusters have samples: try a smaller -k, or more epochs", empty, run.K))
	}
	c.warn(run.Warnings...)
	if run.Scores, _, err = metrics.ScoreKnown(data.Labels, result.Clusters); err != nil {
		return output.Run{}, err
	}
	run.Inputs, run.Seconds = inputs, reading.Seconds()+result.Seconds
	return run, job.write(ctx, report.Fit{Data: data, Result: result, Run: run}, c)
}

// outputs lists the paths that the fit may write.
func (job *fitJob) outputs() []string {
	if job.noReport {
		return output.FitPaths(job.dir)
	}
	return append(output.FitPaths(job.dir), report.Paths(job.dir)...)
}

// write replaces an earlier result and the checkpoint by the fit's files.
func (job *fitJob) write(ctx context.Context, fit report.Fit, c *console) (err error) {
	var pages []output.File
	if !job.noReport {
		pages, err = report.Files(ctx, job.dir, fit, job.reportOptions())
	}
	if err != nil && ctx.Err() != nil {
		return err
	}
	if err != nil {
		c.warn(fmt.Sprintf("the result has no report: %v", err))
		job.noReport = true
	}
	// Another fit may have finished in the same folder meanwhile.
	if err := cmp.Or(fit.Data.Err(), output.Check(job.force, job.outputs()...)); err != nil {
		return err
	}
	stale := append(job.earlierReport(pages), job.checkpointPath())
	if err := output.WriteFit(job.dir, fit.Data.IDs, fit.Result, fit.Run, pages...); err != nil {
		return err
	}
	return output.Remove(stale...)
}

// earlierReport lists the files that an earlier fit's report may have, and pages will not replace.
func (job *fitJob) earlierReport(pages []output.File) []string {
	if _, err := os.Stat(filepath.Join(job.dir, output.RunFile)); err != nil {
		return nil
	}
	return slices.DeleteFunc(report.Paths(job.dir), func(path string) bool {
		return slices.ContainsFunc(pages, func(page output.File) bool { return page.Path == path })
	})
}

func (job *fitJob) fit(ctx context.Context, data *dataset.Data, c *console) (_ *facet.Result, err error) {
	config := job.config
	if job.kFromLabels {
		if config.K = data.Classes(); config.K == 0 {
			return nil, errors.New("-k labels needs known classes, and the input has none: name them with --labels, or give -k a number")
		}
	}
	if job.track > 0 && data.Classes() == 0 {
		return nil, errors.New("--track needs known classes, and the input has none: name them with --labels")
	}
	config.Track = facet.Track{Every: job.track, Score: func(clusters []int) (metrics.Scores, error) {
		scores, _, err := metrics.ScoreKnown(data.Labels, clusters)
		return *scores, err
	}}
	if config.Checkpoints, err = job.checkpoints(c); err != nil {
		return nil, err
	}
	display := newProgress(c.stderr)
	defer display.close()
	config.Progress = display.update
	return facet.Fit(ctx, data, config)
}

func (job *fitJob) describe(data *dataset.Data, result *facet.Result) output.Run {
	model := result.Model
	views := output.Views(data)
	for i, kind := range model.Scalings() {
		views[i].Scale, views[i].Importance = kind, &result.Importance[i]
	}
	var track []output.Tracked
	for _, p := range result.History {
		if p.Scores != nil {
			track = append(track, output.Tracked{Stage: p.Stage, Epoch: p.Epoch, Scores: *p.Scores})
		}
	}
	precision, kernels := job.config.Hardware.Arithmetic()
	return output.Run{
		Method: model.Method(), Preset: job.config.Preset, K: model.K(), Settings: model.Settings(),
		Samples: data.Samples(), Sizes: output.Sizes(result.Clusters, model.K()), Views: views, MissingRate: job.missingRate,
		Seed: job.config.Seed, Precision: precision, Kernels: kernels,
		Candidates: result.Candidates, Warnings: result.Warnings, Stages: result.Stages, Track: track,
		Version: version(), Command: append([]string{"facet"}, os.Args[1:]...),
	}
}

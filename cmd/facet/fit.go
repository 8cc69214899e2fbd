package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/output"
)

// fitJob is a fit as the command line describes it.
type fitJob struct {
	input
	config facet.Config
	// kFromLabels replaces config.K with the number of classes.
	kFromLabels bool
	dir         string
	force       bool
}

func fitCommand(c *console) *cobra.Command {
	var (
		job              fitJob
		k                string
		settings, scales []string
	)
	command := &cobra.Command{
		Use:   "fit INPUT... -k N",
		Short: "Cluster the samples, and save their labels and the model",
		Long: "Cluster the samples, and save their labels and the model.\n" +
			"An INPUT is one file that holds several views, or one file per view.",
		Example: "  facet fit genes.csv proteins.csv -k 4 --labels classes.csv\n" +
			"  facet fit Scene-15.mat -k 15 --preset scene15 --set epochs=100",
		Args: needs(cobra.MinimumNArgs(1), "at least one INPUT file"),
		RunE: func(command *cobra.Command, paths []string) (err error) {
			if job.config.Settings, err = parseSettings(settings); err != nil {
				return err
			}
			job.config.Scale, job.config.ScaleOf = parseScales(scales)
			if err := cmp.Or(job.parseK(k), job.validate()); err != nil {
				return err
			}
			run, err := job.run(command.Context(), paths, c)
			if err != nil {
				return err
			}
			return c.result(run, func(w io.Writer) { printRun(w, run, job.dir) })
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&k, "clusters", "k", "", "the number of clusters `N`, or labels for the number of known classes (needed)")
	flags.StringVarP(&job.dir, "output", "o", "facet-out", "the `DIR` to write into")
	flags.BoolVar(&job.force, "force", false, "replace an earlier result in DIR")
	addMethodFlags(flags, &job.config)
	flags.StringArrayVar(&settings, "set", nil, "change a setting, as `KEY=VALUE`; repeatable, and wins over the preset")
	flags.StringArrayVar(&scales, "scale", nil, "`[VIEW=]KIND` scales all views or one: auto, none, zscore, minmax, minmax-view, l2 or log; repeatable")
	job.addFlags(flags)
	addSeedFlag(flags, &job.config.Seed)
	addHardwareFlags(flags, &job.config.Hardware)
	return command
}

func (job *fitJob) parseK(text string) (err error) {
	switch {
	case text == "":
		return usagef("-k is needed: Facet does not choose the number of clusters, so give it, as in -k 4, or use -k labels")
	case strings.Contains(text, ":"):
		return usagef("-k %s: Facet does not choose from a range, so give one number of clusters", text)
	case text == "labels":
		// The least valid k lets the other flags be checked before the labels are read.
		job.kFromLabels, job.config.K = true, 2
		return nil
	}
	if job.config.K, err = strconv.Atoi(text); err != nil {
		return usagef("-k must be a whole number or the word labels, not %q", text)
	}
	return nil
}

func (job *fitJob) validate() error {
	return cmp.Or(usage(job.config.Validate()), job.input.validate())
}

// run reads the input, fits, and writes the files.
func (job *fitJob) run(ctx context.Context, paths []string, c *console) (output.Run, error) {
	started := time.Now()
	if err := output.CheckFit(job.dir, job.force); err != nil {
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
	result, err := job.fit(ctx, data, c)
	if err != nil {
		return output.Run{}, err
	}
	run := job.describe(data, result)
	if empty := slices.Index(run.Sizes, 0); empty >= 0 {
		c.warn(fmt.Sprintf("only %d of the %d clusters have samples: try a smaller -k, or more epochs", empty, run.K))
	}
	if run.Scores, _, err = scoreKnown(data.Labels, result.Clusters); err != nil {
		return output.Run{}, err
	}
	run.Inputs, run.Seconds = inputs, time.Since(started).Seconds()
	// Another fit may have finished in the same folder meanwhile.
	if err := output.CheckFit(job.dir, job.force); err != nil {
		return output.Run{}, err
	}
	return run, output.WriteFit(job.dir, data.IDs, result, run)
}

func (job *fitJob) fit(ctx context.Context, data *dataset.Data, c *console) (*facet.Result, error) {
	config := job.config
	if job.kFromLabels {
		if config.K = data.Classes(); config.K == 0 {
			return nil, errors.New("-k labels needs known classes, and the input has none: name them with --labels, or give -k a number")
		}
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
		views[i].Scale = kind
	}
	return output.Run{
		Method: model.Method(), Preset: job.config.Preset, K: model.K(), Settings: model.Settings(),
		Samples: data.Samples(), Sizes: output.Sizes(result.Clusters, model.K()), Views: views, MissingRate: job.missingRate,
		Seed: job.config.Seed, Device: job.config.Hardware.Device, Precision: job.config.Hardware.Precision,
		Stages: result.Stages, Version: version(),
	}
}

func printRun(w io.Writer, run output.Run, dir string) {
	fmt.Fprintf(w, "%s put %d samples in %d clusters in %.1f s.\n", run.Method, run.Samples, run.K, run.Seconds)
	printViews(w, run.Views)
	printSizes(w, run.Sizes)
	printScores(w, run.Scores)
	fmt.Fprintf(w, "Wrote %s, %s, %s and %s in %s\n",
		output.LabelsFile, output.EmbeddingFile, output.ModelFile, output.RunFile, printable(dir))
}

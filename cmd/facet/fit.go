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
		Use:   "fit INPUT... [-k N]",
		Short: "Cluster the samples, and save their labels and the model",
		Long: "Cluster the samples, and save their labels and the model.\n" +
			"An INPUT is one file that holds several views, or one file per view.",
		Example: "  facet fit genes.csv proteins.csv\n" +
			"  facet fit genes.csv proteins.csv -k 4 --labels classes.csv\n" +
			"  facet fit Scene-15.mat -k 15 --method mcmvc-m --preset scene15 --set epochs=100",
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
	flags.StringVarP(&k, "clusters", "k", "", "the number of clusters `N`, a range such as 2:12 to choose from, or labels for the number of known classes (default: Facet chooses)")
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

func (job *fitJob) parseK(text string) error {
	if text == "" || text == "labels" {
		job.kFromLabels = text == "labels"
		return nil
	}
	var numbers []int
	for _, word := range strings.SplitN(text, ":", 2) {
		number, err := strconv.Atoi(word)
		if err != nil {
			return usagef("-k must be a whole number, a range such as 2:12, or the word labels, not %q", text)
		}
		// Config would take a 0 as leave to choose.
		if number < 2 {
			return usagef("-k, the number of clusters, must be at least 2, not %d: leave -k out for Facet to choose", number)
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 1 {
		job.config.K = numbers[0]
	} else {
		job.config.MinK, job.config.MaxK = numbers[0], numbers[1]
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
		run.Warnings = append(run.Warnings, fmt.Sprintf("only %d of the %d clusters have samples: try a smaller -k, or more epochs", empty, run.K))
	}
	c.warn(run.Warnings...)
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
		views[i].Scale, views[i].Importance = kind, &result.Importance[i]
	}
	return output.Run{
		Method: model.Method(), Preset: job.config.Preset, K: model.K(), Settings: model.Settings(),
		Samples: data.Samples(), Sizes: output.Sizes(result.Clusters, model.K()), Views: views, MissingRate: job.missingRate,
		Seed: job.config.Seed, Precision: job.config.Hardware.Precision,
		Candidates: result.Candidates, Warnings: result.Warnings, Stages: result.Stages, Version: version(),
	}
}

func printRun(w io.Writer, run output.Run, dir string) {
	fmt.Fprintf(w, "%s put %d samples in %d clusters in %.1f s.\n", run.Method, run.Samples, run.K, run.Seconds)
	printChoice(w, run.K, run.Candidates)
	printViews(w, run.Views)
	printSizes(w, run.Sizes)
	printScores(w, run.Scores)
	fmt.Fprintf(w, "Wrote %s, %s, %s and %s in %s\n",
		output.LabelsFile, output.EmbeddingFile, output.ModelFile, output.RunFile, printable(dir))
}

// printChoice names the chosen k and its closest rivals. It prints nothing if there was no choice.
func printChoice(w io.Writer, k int, candidates []facet.Candidate) {
	const shown = 4
	if len(candidates) < 2 {
		return
	}
	ranked := slices.SortedStableFunc(slices.Values(candidates), func(a, b facet.Candidate) int { return cmp.Compare(b.Score, a.Score) })
	var best []string
	for _, candidate := range ranked[:min(shown, len(ranked))] {
		best = append(best, fmt.Sprintf("%.3f for %d", candidate.Score, candidate.K))
	}
	fmt.Fprintf(w, "Chose k = %d from %d to %d. The best scores: %s\n", k, candidates[0].K, candidates[len(candidates)-1].K, strings.Join(best, ", "))
}

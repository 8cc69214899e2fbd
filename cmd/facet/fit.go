package main

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/chart"
	"github.com/facetclust/facet/internal/report"
)

// fitJob is a fit as the command line describes it.
type fitJob struct {
	input
	config facet.Config
	// kFromLabels replaces config.K with the number of classes.
	kFromLabels   bool
	dir           string
	force, resume bool
	noReport      bool
	figures       string
	track         int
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
			if err != nil && job.hasCheckpoint() {
				return resumableError{err, job.checkpointPath()}
			}
			if err != nil {
				return err
			}
			return c.result(run, func(w io.Writer) { job.print(w, run) })
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&k, "clusters", "k", "", "the number of clusters `N`, a range such as 2:12 to choose from, or labels for the number of known classes (default: Facet chooses)")
	flags.StringVarP(&job.dir, "output", "o", "facet-out", "the `DIR` to write into")
	flags.BoolVar(&job.force, "force", false, "replace an earlier result in DIR")
	flags.BoolVar(&job.resume, "resume", false, "go on from the checkpoint in DIR, if there is one")
	addMethodFlags(flags, &job.config)
	flags.StringArrayVar(&settings, "set", nil, "change a setting, as `KEY=VALUE`; repeatable, and wins over the preset")
	flags.StringArrayVar(&scales, "scale", nil, "`[VIEW=]KIND` scales all views or one: auto, none, zscore, minmax, minmax-view, l2 or log; repeatable")
	job.addFlags(flags)
	flags.BoolVar(&job.noReport, "no-report", false, "do not write report.html")
	flags.Var(choice{&job.figures, chart.Formats()}, "figures", "also write each chart of the report as a file")
	flags.IntVar(&job.track, "track", 0, "score the clusters every `N` epochs; needs known classes and -k")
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
	switch {
	case job.noReport && job.figures != "":
		return usagef("--figures writes the report's charts: leave out --no-report")
	case job.track < 0:
		return usagef("--track is a number of epochs, at least 1, not %d", job.track)
	case job.track > 0 && job.config.K == 0 && !job.kFromLabels:
		return usagef("--track needs the number of clusters before training: give -k a number, or labels")
	}
	return cmp.Or(usage(job.config.Validate()), job.input.validate())
}

func (job *fitJob) reportOptions() report.Options {
	return report.Options{Figures: job.figures, Threads: job.config.Hardware.Threads}
}

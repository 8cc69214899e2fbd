package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
)

// input holds the flags that say how to read the input.
type input struct {
	options     dataset.Options
	missingRate float64
}

func (in *input) addFlags(flags *pflag.FlagSet) {
	o := &in.options
	flags.StringSliceVar(&o.Views, "views", nil, "which views, as `A,B`: names, or positions from 1")
	flags.StringVar(&o.Labels, "labels", "", "`SOURCE` of known classes, for scoring only: a variable or column, FILE, FILE:COLUMN or none")
	flags.StringVar(&o.IDColumn, "id-column", "", "the `COLUMN` of sample ids: a name, a position from 1, or none")
	flags.Var(choice{(*string)(&o.SamplesIn), []string{"rows", "columns"}}, "samples-in", "whether samples are rows or columns")
	flags.StringVar(&o.Mask, "mask", "", "the `VARIABLE` that is 1 where a sample has a view, or none")
	flags.StringSliceVar(&o.Drop, "drop", nil, "variables or columns to leave out, as `A,B`: NAME, VIEW:NAME or last")
	flags.Var(choice{&o.Header, []string{"yes", "no"}}, "header", "whether the first row of a table names its columns")
	flags.Var(choice{&o.Decimal, []string{"point", "comma"}}, "decimal", "the decimal mark of text tables")
	flags.StringArrayVar(&o.NA, "na", nil, "a further `VALUE` that marks a missing value, or none; repeatable")
	flags.StringVar(&o.Encoding, "encoding", "", "the `NAME` of the encoding of text files, such as windows-1252 (default UTF-8)")
	flags.Var(kindFlag{o}, "kind", "`[VIEW=]KIND` says what the values of all views or of one are: measurements, counts, binary, categorical, mixed or embedding; repeatable")
	flags.Float64Var(&in.missingRate, "missing-rate", 0, "hide views from this `SHARE` of the samples, for experiments")
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use %s", strings.Join(c.words, " or "))
	}
	*c.value = word
	return nil
}

// kindFlag is --kind, which takes KIND for all views, and VIEW=KIND for one.
type kindFlag struct{ options *dataset.Options }

func (kindFlag) String() string { return "" }
func (kindFlag) Type() string   { return "kind" }

func (f kindFlag) Set(text string) error {
	i := strings.LastIndex(text, "=")
	if i < 0 {
		f.options.Kind = dataset.Kind(text)
		return nil
	}
	if f.options.KindOf == nil {
		f.options.KindOf = make(map[string]dataset.Kind)
	}
	f.options.KindOf[text[:i]] = dataset.Kind(text[i+1:])
	return nil
}

// reader is the ReadData of a Config or of a Model.
type reader func(context.Context, []string, dataset.Options) (*dataset.Data, error)

func (in *input) validate() error {
	if !(in.missingRate >= 0 && in.missingRate <= 1) {
		return usagef("--missing-rate is a share of the samples, from 0 to 1, not %g", in.missingRate)
	}
	return nil
}

// read reads the paths, and hides the views that seed picks.
func (in *input) read(ctx context.Context, read reader, paths []string, seed uint64) (*dataset.Data, error) {
	data, err := read(ctx, paths, in.options)
	if err != nil {
		return nil, err
	}
	return data.Hide(in.missingRate, seed)
}

// checkNotRead refuses outputs that are among the files being read: the sources, or the labels.
func (in *input) checkNotRead(sources []string, outputs ...string) error {
	// The labels are FILE or FILE:COLUMN, and either part may hold colons.
	for labels, end := in.options.Labels, len(in.options.Labels); end > 0; end = strings.LastIndex(labels[:end], ":") {
		sources = append(slices.Clip(sources), labels[:end])
	}
	for _, path := range outputs {
		target, errTarget := os.Stat(path)
		for _, source := range sources {
			if info, err := os.Stat(source); errTarget == nil && err == nil && os.SameFile(target, info) {
				return fmt.Errorf("-o would replace %s, which this command reads: choose another -o", source)
			}
		}
	}
	return nil
}

func addMethodFlags(flags *pflag.FlagSet, config *facet.Config) {
	flags.StringVar(&config.Method, "method", facet.DefaultMethod, "the method's `NAME`: see facet methods")
	flags.StringVar(&config.Preset, "preset", "", "the `NAME` of a paper's views, scaling and settings for one data set")
}

func addSeedFlag(flags *pflag.FlagSet, seed *uint64) {
	flags.Uint64Var(seed, "seed", 0, "the `N` that decides every random choice")
}

func addHardwareFlags(flags *pflag.FlagSet, h *facet.Hardware) {
	h.Precision = "auto"
	flags.Var(choice{&h.Precision, []string{"auto", "f32", "bf16"}}, "precision", "the precision of the wide layers in training")
	flags.IntVar(&h.Threads, "threads", 0, "use at most `N` cores (default all)")
}

// parseSettings reads the values of --set. The last one for a key wins.
func parseSettings(assignments []string) (map[string]string, error) {
	settings := make(map[string]string)
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, usagef("--set needs KEY=VALUE, such as epochs=50, not %q", assignment)
		}
		settings[strings.TrimSpace(key)] = value
	}
	return settings, nil
}

// parseScales reads the values of --scale: KIND for all views, and VIEW=KIND for one.
func parseScales(choices []string) (all string, byView map[string]string) {
	byView = make(map[string]string)
	for _, choice := range choices {
		if i := strings.LastIndex(choice, "="); i >= 0 {
			byView[choice[:i]] = choice[i+1:]
		} else {
			all = choice
		}
	}
	return all, byView
}

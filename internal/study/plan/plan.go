// Package plan reads a study's plan, a TOML file, into the rows of its table.
// It checks all that can be checked without the data. docs/studies.md describes the format.
package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// MaxTrials bounds a plan's rows times their seeds. It is also the most jobs that Slurm holds by default.
const MaxTrials = 10_000

// Plan is a table to fill. Its paths are absolute.
type Plan struct {
	// Name is the file's name without its extension.
	Name   string
	Output string
	// Scores names the table's scores, as run.json does.
	Scores []string
	Rows   []Row
	// Sbatch holds options for sbatch.
	Sbatch []string
}

// Row is one row of the table: a fit to repeat with each seed.
type Row struct {
	Data, Variant string
	// Grid holds the row's value of each setting that a grid varies.
	Grid  []Choice
	Files Files
	Fit   Fit
	Seeds []uint64
	// Published holds a paper's scores by name, from 0 to 1.
	Published map[string]float64
}

// Choice is a setting with a value.
type Choice struct{ Key, Value string }

// Files is what a fit reads.
type Files struct {
	Inputs []string `json:"inputs"`
	// Labels is the file of known classes, if they have one of their own.
	Labels string `json:"labels,omitempty"`
}

// Fit is the rest of a fit's request, but for the seed. Its JSON goes into
// the keys of stored trials, so a new field must be left out when it is unset.
type Fit struct {
	Method      string            `json:"method"`
	MissingRate float64           `json:"missing_rate,omitempty"`
	Settings    map[string]string `json:"settings,omitempty"`
	// Labels is a variable or column: of Files.Labels if there is one, and otherwise of the input.
	Labels string `json:"labels,omitempty"`
	// Flags holds the values of the other flags, by their long names.
	Flags map[string][]string `json:"flags,omitempty"`
}

// ChoosesK reports whether the number of clusters is left to Facet.
func (f Fit) ChoosesK() bool {
	k := f.Flags["clusters"]
	return k == nil || strings.Contains(k[0], ":")
}

// String names the row in one line.
func (r Row) String() string {
	words := []string{r.Data, r.Fit.Method}
	if r.Variant != "" {
		words = append(words, r.Variant)
	}
	if r.Fit.MissingRate > 0 {
		words = append(words, fmt.Sprint("missing ", r.Fit.MissingRate))
	}
	for _, choice := range r.Grid {
		words = append(words, choice.Key+"="+choice.Value)
	}
	return strings.Join(words, ", ")
}

var (
	planKeys   = []string{"output", "scores", "data", "variant", "slurm"}
	scoreNames = []string{"acc", "nmi", "ari", "purity", "ami"}
)

// Read reads a plan. An error names the file and the line.
func Read(path string) (*Plan, error) {
	root, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	root.only(slices.Concat(planKeys, scopeKeys))
	p := &Plan{
		Name:   stem(path),
		Output: resolve(dir, cmp.Or(root.get("output").word(), "results")),
		Scores: distinct(root.get("scores"), func(v value) string { return v.oneOf(scoreNames...) }),
		Sbatch: readSbatch(root.get("slurm")),
	}
	if p.Scores == nil {
		p.Scores = slices.Clone(scoreNames[:3])
	}
	p.Rows = expand(root, dir)
	if root.err != nil {
		return nil, root.err
	}
	return p, nil
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

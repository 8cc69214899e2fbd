package run

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/source"
)

// Reading says how to read the input, for a fit, a prediction or an inspection. dataset.Options explains the fields.
type Reading struct {
	Views     Words  `json:"views,omitempty"`
	Labels    Word   `json:"labels,omitempty"`
	IDColumn  Word   `json:"id_column,omitempty"`
	SamplesIn string `json:"samples_in,omitempty"`
	Mask      string `json:"mask,omitempty"`
	Drop      Words  `json:"drop,omitempty"`
	Header    string `json:"header,omitempty"`
	Decimal   string `json:"decimal,omitempty"`
	NA        Words  `json:"na,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	// Kind holds KIND for all views, and VIEW=KIND for one.
	Kind Words `json:"kind,omitempty"`
	// MissingRate is the share of the samples from which views are hidden.
	MissingRate float64 `json:"missing_rate,omitempty"`
}

// Kinds lists the kinds that a view can be given.
func Kinds() (names []string) {
	for _, kind := range dataset.Kinds() {
		names = append(names, string(kind))
	}
	return names
}

// Validate checks all that can be checked without a file. Its errors are of the kind fault.Usage.
func (r Reading) Validate() error {
	if !(r.MissingRate >= 0 && r.MissingRate <= 1) {
		return fault.Usage.Errorf("%v is a share of the samples, from 0 to 1, not %g", fault.Field("Request.MissingRate"), r.MissingRate)
	}
	for _, choice := range r.Kind {
		if kind := choice[strings.LastIndex(choice, "=")+1:]; !slices.Contains(Kinds(), strings.ToLower(strings.TrimSpace(kind))) {
			return notOneOf("Options.Kind", kind, Kinds())
		}
	}
	return cmp.Or(
		checkChoice("Options.SamplesIn", r.SamplesIn, "rows", "columns"),
		checkChoice("Options.Header", r.Header, "yes", "no"),
		checkChoice("Options.Decimal", r.Decimal, "point", "comma"))
}

func checkChoice(field, word string, words ...string) error {
	if word == "" || slices.Contains(words, word) {
		return nil
	}
	return notOneOf(field, word, words)
}

func notOneOf(field, word string, words []string) error {
	last := len(words) - 1
	return fault.Usage.Errorf("%v must be %s or %s, not %q", fault.Field(field), strings.Join(words[:last], ", "), words[last], word)
}

// Reader is the ReadData of a facet.Config or of a facet.Model.
type Reader func(context.Context, []string, dataset.Options) (*dataset.Data, error)

// Read reads the paths, and hides the views that seed picks.
func (r Reading) Read(ctx context.Context, read Reader, paths []string, seed uint64) (*dataset.Data, error) {
	options := dataset.Options{
		Views: r.Views, Labels: string(r.Labels), IDColumn: string(r.IDColumn), SamplesIn: dataset.Axis(r.SamplesIn),
		Mask: r.Mask, Drop: r.Drop, Header: r.Header, Decimal: r.Decimal, NA: r.NA, Encoding: r.Encoding,
	}
	options.Kind, options.KindOf = byView[dataset.Kind](r.Kind)
	data, err := read(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	return data.Hide(r.MissingRate, seed)
}

// CheckNotRead refuses outputs that are among the files being read: the inputs, or the labels.
func (r Reading) CheckNotRead(inputs []string, outputs ...string) error {
	if labels, _, exists := source.Split("", string(r.Labels)); exists {
		inputs = append(slices.Clip(inputs), labels)
	}
	for _, path := range outputs {
		target, errTarget := os.Stat(path)
		for _, input := range inputs {
			if info, err := os.Stat(input); errTarget == nil && err == nil && os.SameFile(target, info) {
				return fault.File.Errorf("%v would replace %s, which this command reads: choose another %[1]v", optionOutput, input)
			}
		}
	}
	return nil
}

package load

import (
	"cmp"
	"slices"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// Axis says which way samples run in a file.
type Axis string

// The axes. The zero Axis is not yet known.
const (
	Rows    Axis = "rows"
	Columns Axis = "columns"
)

// Options are those of package dataset, which describes them.
type Options struct {
	Views, Drop, NA             []string
	Labels, IDColumn, Mask      string
	Batch, Covariates, Survival string
	SamplesIn                   Axis
	Header, Decimal, Encoding   string
	Kind                        string
	KindOf                      map[string]string
	Stack                       [][]string
	StackLabels                 []string
	// Expect holds what a model knows of the views. It is evidence like any other, and empty in a fit.
	Expect []Schema
}

// none, as an option's value, turns off what Load would otherwise look for.
const none = "none"

// The options, as errors name them.
var (
	viewsOption      = fault.Field("Options.Views")
	labelsOption     = fault.Field("Options.Labels")
	batchOption      = fault.Field("Options.Batch")
	covariatesOption = fault.Field("Options.Covariates")
	survivalOption   = fault.Field("Options.Survival")
	idOption         = fault.Field("Options.IDColumn")
	samplesInOption  = fault.Field("Options.SamplesIn")
	maskOption       = fault.Field("Options.Mask")
	dropOption       = fault.Field("Options.Drop")
	headerOption     = fault.Field("Options.Header")
	decimalOption    = fault.Field("Options.Decimal")
	encodingOption   = fault.Field("Options.Encoding")
	naOption         = fault.Field("Options.NA")
	kindOption       = fault.Field("Options.Kind")
	kindOfOption     = fault.Field("Options.KindOf")
)

// forTables checks the options that say how tables are read.
func (o Options) forTables() (table format.TableOptions, err error) {
	var ok bool
	if o.SamplesIn != "" && o.SamplesIn != Rows && o.SamplesIn != Columns {
		return table, fault.Usage.Errorf("%v is rows or columns, not %q", samplesInOption, o.SamplesIn)
	}
	headers := map[string]format.Header{"": format.DetectHeader, "yes": format.WithHeader, "no": format.WithoutHeader}
	if table.Header, ok = headers[o.Header]; !ok {
		return table, fault.Usage.Errorf("%v is yes or no, not %q", headerOption, o.Header)
	}
	if table.Decimal, ok = map[string]byte{"": 0, "point": '.', "comma": ','}[o.Decimal]; !ok {
		return table, fault.Usage.Errorf("%v is point or comma, not %q", decimalOption, o.Decimal)
	}
	if o.Encoding != "" {
		if table.Encoding, err = htmlindex.Get(o.Encoding); err != nil {
			return table, fault.Usage.Errorf("%v: no encoding has this name; give one such as windows-1252, macintosh, shift_jis or utf-16le",
				encodingOption.Is(o.Encoding))
		}
	}
	return table, nil
}

// forSideFiles returns the options that also hold for a file that lies beside the input.
func (o Options) forSideFiles() Options {
	shared := Options{Header: o.Header, Decimal: o.Decimal, Encoding: o.Encoding, NA: o.NA}
	if !isInteger(o.IDColumn) && o.IDColumn != none {
		shared.IDColumn = o.IDColumn
	}
	return shared
}

// option is a flag with one of its values.
type option struct{ flag, value string }

// checkOptionsUsed refuses a name that has matched nothing.
func (l *loader) checkOptionsUsed() error {
	check := func(field fault.Option, flag, value string) error {
		if value == "" || value == none || l.used[option{flag, value}] {
			return nil
		}
		return fault.Input.Errorf("%v: the input has no such variable or column; check its spelling", field.Is(value))
	}
	err := cmp.Or(check(idOption, "--id-column", l.IDColumn), check(maskOption, "--mask", l.Mask))
	for _, name := range l.Drop {
		err = cmp.Or(err, check(dropOption, "--drop", name))
	}
	return err
}

// dropsVariable reports whether --drop names a variable or sheet by any of its names.
func (l *loader) dropsVariable(names ...string) bool {
	dropped := false
	for _, name := range names {
		if name != "" && slices.Contains(l.Drop, name) {
			l.used[option{"--drop", name}], dropped = true, true
		}
	}
	return dropped
}

package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// interrupted is the kind of the error that ends a command which was asked to stop.
const interrupted fault.Kind = "interrupted"

// failure is an error as --json prints it.
type failure struct {
	Kind    fault.Kind    `json:"kind"`
	Message string        `json:"message"`
	Options []namedOption `json:"options"`
}

// namedOption is an option that a message speaks of.
type namedOption struct {
	Flag  string `json:"flag"`
	Field string `json:"field"`
	Value string `json:"value,omitempty"`
}

// describeFailure words err for the command line, where options are flags.
func describeFailure(err error) failure {
	f := failure{Kind: fault.KindOf(err), Options: []namedOption{}}
	f.Message = fault.Message(err, func(option fault.Option) string {
		named := namedOption{flagOf(option.Field), option.Field, option.Value}
		if !slices.Contains(f.Options, named) {
			f.Options = append(f.Options, named)
		}
		return strings.TrimSpace(named.Flag + " " + named.Value)
	})
	return f
}

// spelledError is an error whose text names flags.
type spelledError struct{ error }

func (e spelledError) Error() string { return describeFailure(e.error).Message }
func (e spelledError) Unwrap() error { return e.error }

func (f failure) exitStatus() int {
	switch f.Kind {
	case fault.Usage:
		return exitUsage
	case interrupted:
		return exitInterrupted
	default:
		return exitFailure
	}
}

// fail prints err as the last line of stderr, and returns the exit status.
func (c *console) fail(err error) int {
	f := describeFailure(err)
	if c.json {
		encoder := json.NewEncoder(c.stderr)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(map[string]failure{"error": f}) // There is nowhere left to report it.
	} else {
		c.note("facet: %s", f.Message)
	}
	return f.exitStatus()
}

// irregularFlags holds the flags that are not their field's name in lower case, with hyphens.
var irregularFlags = map[string]string{
	"K": "-k", "MinK": "-k", "MaxK": "-k", "Output": "-o",
	"Settings": "--set", "ScaleOf": "--scale", "KindOf": "--kind", "WeightOf": "--weight",
	"Every": "--track", "Checkpoints": "--resume", "IDColumn": "--id-column",
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

// flagOf returns the flag that sets a Go field, such as --samples-in for "Options.SamplesIn".
func flagOf(field string) string {
	name := field[strings.LastIndex(field, ".")+1:]
	if flag, ok := irregularFlags[name]; ok {
		return flag
	}
	return "--" + strings.ToLower(wordBreak.ReplaceAllString(name, "$1-$2"))
}

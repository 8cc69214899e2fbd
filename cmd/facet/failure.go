package main

import (
	"encoding/json"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/run"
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
		named := namedOption{run.FlagOf(option.Field), option.Field, option.Value}
		if !slices.Contains(f.Options, named) {
			f.Options = append(f.Options, named)
		}
		return run.AsFlag(option)
	})
	return f
}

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

package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/metrics"
)

// console is where a command prints: its result on stdout, and all else on stderr. It is a run.Listener.
type console struct {
	stdout, stderr io.Writer
	json           bool
	// typed holds the words of the command line.
	typed []string
}

// result prints value as JSON or, without --json, what describe writes. Tabs
// in that text line up as columns.
func (c *console) result(value any, describe func(io.Writer)) error {
	if c.json {
		return output.WriteJSON(c.stdout, value)
	}
	var text bytes.Buffer
	describe(&text)
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	if _, err := text.WriteTo(table); err != nil {
		return err
	}
	return table.Flush()
}

// note prints one line on stderr.
func (c *console) note(format string, args ...any) {
	fmt.Fprintln(c.stderr, printable(fmt.Sprintf(format, args...)))
}

// Explain says how the input was understood.
func (c *console) Explain(data *dataset.Data) {
	for _, decision := range data.Decisions {
		c.note("%s", decision)
	}
	c.Warn(data.Warnings...)
}

// Warn prints each warning on a line.
func (c *console) Warn(warnings ...string) {
	for _, warning := range warnings {
		c.note("warning: %s", warning)
	}
}

// Progress shows how far training has come, until done is called.
func (c *console) Progress() (update func(facet.Progress), done func()) {
	display := newProgress(c.stderr)
	return display.update, display.close
}

// printable keeps text from a file on one line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func printViews(w io.Writer, views []output.View) {
	header := "\tview\tfeatures\tpresent"
	if views[0].Importance != nil {
		header += "\timportance"
	}
	if header += "\tkind"; views[0].Weight != nil {
		header += "\tweight"
	}
	fmt.Fprintln(w, header)
	for i, view := range views {
		fmt.Fprintf(w, "%d\t%s\t%d\t%d", i+1, printable(view.Name), view.Features, view.Present)
		if view.Importance != nil {
			fmt.Fprintf(w, "\t%.2f", *view.Importance)
		}
		switch fmt.Fprintf(w, "\t%s", view.Kind); {
		case view.Weight == nil:
			fmt.Fprintln(w)
		case *view.Weight == 0:
			fmt.Fprintln(w, "\t0 (set aside)")
		default:
			fmt.Fprintf(w, "\t%.3g\n", *view.Weight)
		}
	}
}

func printSizes(w io.Writer, sizes []int) {
	fmt.Fprintf(w, "Cluster sizes: %s\n", strings.Trim(fmt.Sprint(sizes), "[]"))
}

// printScores prints nothing for nil.
func printScores(w io.Writer, s *metrics.Scores) {
	if s != nil {
		fmt.Fprintf(w, "ACC %.1f%%  NMI %.1f%%  ARI %.1f%%  purity %.1f%%  AMI %.1f%%\n",
			100*s.ACC, 100*s.NMI, 100*s.ARI, 100*s.Purity, 100*s.AMI)
	}
}

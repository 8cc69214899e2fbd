package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet/internal/study"
)

var needsPlan = needs(cobra.ExactArgs(1), "one PLAN, a TOML file")

func studyCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "study run|status|table PLAN",
		Short: "Fill a table of data sets, methods, settings and seeds, here or on Slurm",
		Long: `Fill a table of data sets, methods, settings and seeds, here or on Slurm.
A PLAN is a TOML file, and its paths start from its folder. See docs/studies.md.

  output = "results"
  methods = ["auto", "mcmvc-m"]
  seeds = [1, 2, 3]
  [[data]]
  inputs = ["Scene-15.mat"]
  views = [1, 2]
  k = 15`,
		Example: "  facet study run plan.toml\n  facet study table plan.toml --format latex",
		Args:    needs(cobra.NoArgs, "run, status or table, and then a PLAN"),
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(studyRunCommand(c), studyStatusCommand(c), studyTableCommand(c), studyWorkCommand())
	return command
}

func studyStatusCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:     "status PLAN",
		Short:   "Say which trials are finished, running, queued, new, dead or failed",
		Example: "  facet study status plan.toml",
		Args:    needsPlan,
		RunE: func(command *cobra.Command, args []string) error {
			s, err := study.Open(command.Context(), args[0])
			if err != nil {
				return err
			}
			statuses, err := s.Status(command.Context())
			if err != nil {
				return err
			}
			standing := standingOf(s, statuses)
			return c.result(standing, standing.printAll)
		},
	}
}

// standing is what study run and study status print.
type standing struct {
	Output string              `json:"output"`
	Counts map[study.State]int `json:"counts"`
	// Outdated counts the finished trials that are of another revision of their method.
	Outdated int            `json:"outdated,omitempty"`
	Trials   []study.Status `json:"trials"`
}

func standingOf(s *study.Study, statuses []study.Status) standing {
	counts := make(map[study.State]int)
	for _, state := range study.States() {
		counts[state] = 0
	}
	outdated := 0
	for _, status := range statuses {
		counts[status.State]++
		if status.Outdated {
			outdated++
		}
	}
	return standing{s.Plan.Output, counts, outdated, statuses}
}

func (s standing) printAll(w io.Writer) {
	fmt.Fprintln(w, "state\tfolder\ttrial")
	for _, status := range s.Trials {
		folder := strings.TrimPrefix(status.Dir, s.Output+string(filepath.Separator))
		fmt.Fprintf(w, "%s\t%s\t%s\n", status.State, folder, printable(describeTrial(status)))
	}
	s.printCounts(w)
}

func (s standing) printCounts(w io.Writer) {
	var counts []string
	for _, state := range study.States() {
		if s.Counts[state] > 0 {
			counts = append(counts, fmt.Sprint(s.Counts[state], " ", state))
		}
	}
	fmt.Fprintf(w, "Trials in %s: %s\n", printable(nearby(s.Output)), strings.Join(counts, ", "))
	if s.Outdated > 0 {
		fmt.Fprintf(w, "Outdated: %d of the finished, whose method gives other results in this Facet. "+
			"facet study table still shows them. facet study run fits them again, and keeps these.\n", s.Outdated)
	}
}

func describeTrial(status study.Status) string {
	text := status.Name
	if status.Outdated {
		text += " (outdated)"
	}
	if status.Job != "" {
		text += " (job " + status.Job + ")"
	}
	if status.Detail != "" {
		text += ": " + status.Detail
	}
	return text
}

// nearby shortens an absolute path that is below the working directory.
func nearby(path string) string {
	dir, _ := os.Getwd() // Without one, Rel fails.
	if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

package main

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet/internal/chart"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/study"
	"github.com/facetclust/facet/internal/study/table"
)

const noCharts = "none"

func studyTableCommand(c *console) *cobra.Command {
	format, charts, revision, noTime := "markdown", "svg", "", false
	command := &cobra.Command{
		Use:     "table PLAN",
		Short:   "Print the means and deviations over seeds, and chart the grids and missing rates",
		Example: "  facet study table plan.toml --format latex --charts pdf > table.tex",
		Args:    needsPlan,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := study.Open(args[0])
			if err != nil {
				return err
			}
			results, err := table.Of(s, revision)
			if err != nil {
				return err
			}
			c.Warn(results.Warnings...)
			if noTime {
				results.DropTimes()
			}
			if c.json {
				err = output.WriteJSON(c.stdout, results)
			} else {
				err = results.Write(c.stdout, format)
			}
			if err != nil || charts == noCharts {
				return err
			}
			return writeCharts(s, results.Figures(), charts, c)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(choice{&format, table.Formats()}, "format", "the format of the table")
	flags.Var(choice{&charts, append(chart.Formats(), noCharts)}, "charts", "the format of the charts, which go into the output folder")
	flags.StringVar(&revision, "revision", "", "show the results of the revision with this `NAME`, where a method has several")
	flags.BoolVar(&noTime, "no-time", false, "leave out the time, which alone differs from run to run")
	return command
}

func writeCharts(s *study.Study, figures []table.Figure, format string, c *console) error {
	for _, figure := range figures {
		path := filepath.Join(s.Plan.Output, "charts", s.Plan.Name+"-"+figure.Name+"."+format)
		if err := study.Write(path, func(w io.Writer) error { return chart.Write(w, figure.Chart, format) }); err != nil {
			return err
		}
		c.note("wrote %s", nearby(path))
	}
	return nil
}

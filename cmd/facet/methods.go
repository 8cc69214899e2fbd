package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet"
)

func methodsCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:               "methods [NAME]",
		Short:             "List the methods, or one method's settings and presets",
		Example:           "  facet methods " + facet.DefaultMethod,
		Args:              needs(cobra.MaximumNArgs(1), "one method's NAME, or none"),
		ValidArgsFunction: completeMethod,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				methods := facet.Methods()
				return c.result(methods, func(w io.Writer) { printMethods(w, methods) })
			}
			method, err := facet.FindMethod(args[0])
			if err != nil {
				return usage(err)
			}
			return c.result(method, func(w io.Writer) { printMethod(w, method) })
		},
	}
}

func printMethods(w io.Writer, methods []facet.Method) {
	fmt.Fprintln(w, "method\tviews\tmissing views\tsummary")
	for _, m := range methods {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", m.Name, m.ViewRange(), yesOrNo(m.MissingViews), m.Summary)
	}
	fmt.Fprintf(w, "\nThe default is %s. For a method's settings and presets: facet methods NAME\n", facet.DefaultMethod)
}

func printMethod(w io.Writer, m facet.Method) {
	fmt.Fprintf(w, "%s: %s\n\n", m.Name, m.Summary)
	fmt.Fprintf(w, "Source:\t%s\nViews:\t%s\nMissing views:\t%s\n", m.Source, m.ViewRange(), yesOrNo(m.MissingViews))
	if len(m.Presets) > 0 {
		fmt.Fprintf(w, "Presets:\t%s\n", strings.Join(m.Presets, ", "))
	}
	fmt.Fprintln(w, "\nsetting\tdefault\tmeaning")
	for _, s := range m.Settings {
		fmt.Fprintf(w, "%s\t%s\t%s (%s)\n", s.Key, s.Text(), s.Help, s.Accepts)
	}
	fmt.Fprintln(w, "\nA preset, or missing views, may change these defaults. --set KEY=VALUE wins over both.")
}

func yesOrNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/facetclust/facet/internal/output"
)

// outlineCommand lets the Python package check and describe a model file without knowing its format.
func outlineCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:    "outline MODEL",
		Hidden: true,
		Args:   needs(cobra.ExactArgs(1), "one MODEL"),
		RunE: func(_ *cobra.Command, args []string) error {
			model, err := loadModel(modelPath(args[0]))
			if err != nil {
				return err
			}
			views := model.Views()
			for i := range views {
				views[i].Means = nil
			}
			return output.WriteJSON(c.stdout, map[string]any{"method": model.Method(), "k": model.K(), "views": views, "weights": model.Weights()})
		},
	}
}

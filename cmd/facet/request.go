package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet/internal/run"
)

func runCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "run REQUEST",
		Short: "Do a fit that a JSON file describes",
		Long: `Do a fit that a JSON file describes, as another program would ask for one.
REQUEST is the file, or - for standard input. Its keys are the flags of facet fit. See docs/cli.md.

  {"inputs": ["genes.csv", "proteins.csv"], "k": 4, "output": "patients"}`,
		Example: "  facet run request.json --json",
		Args:    needs(cobra.ExactArgs(1), "one REQUEST, a JSON file or -"),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := readRequest(args[0], command.InOrStdin())
			if err != nil {
				return err
			}
			return fit(command.Context(), request, c)
		},
	}
}

func readRequest(path string, stdin io.Reader) (run.Request, error) {
	if path == "-" {
		return run.ReadRequest(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return run.Request{}, err
	}
	defer file.Close()
	request, err := run.ReadRequest(file)
	if err != nil {
		return run.Request{}, fmt.Errorf("%s: %w", path, err)
	}
	return request, nil
}

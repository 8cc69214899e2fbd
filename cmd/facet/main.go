// Facet clusters samples that are described in several ways at once.
// Start with "facet demo", and see docs/cli.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/memory"
	"github.com/facetclust/facet/internal/run"
)

//go:generate go test -run TestTheCommandReferenceIsCurrent -update

func main() {
	if os.Getenv("GOGC") == "" {
		memory.Pace()
	}
	os.Exit(execute(untilSignal(), os.Args[1:], &console{stdout: os.Stdout, stderr: os.Stderr}))
}

// untilSignal returns a context that ends when the process is asked to stop.
func untilSignal() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Asking for a hang-up would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	// A later Ctrl-C ends the process at once. One that comes right away is the same
	// signal, sent to the process and to its group, and must not spoil the checkpoint.
	context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		signal.Reset(os.Interrupt)
	})
	return ctx
}

func rootCommand(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:           "facet",
		Short:         "Facet clusters samples that are described in several ways at once.",
		Example:       "  facet demo\n  facet fit genes.csv proteins.csv -k 4",
		Version:       run.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print the result as JSON on standard output, and progress, notices and errors as lines of JSON on standard error")
	root.AddCommand(demoCommand(c), fitCommand(c), predictCommand(c), inspectCommand(c), scoreCommand(c), methodsCommand(c), runCommand(c), studyCommand(c), packagesCommand(c))
	addCompletions(root)
	return root
}

// execute runs one command line, and returns its exit status.
func execute(ctx context.Context, args []string, c *console) int {
	c.typed = append([]string{"facet"}, args...)
	root := rootCommand(c)
	root.SetArgs(args)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)

	// Whatever cobra refuses before it starts a command is wrong usage.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	c.endProgress()
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		if resumable, ok := errors.AsType[resumableError](err); ok {
			return c.fail(interrupted.Errorf("interrupted; run the same command with %v to go on from %s", fault.Field("Request.Resume"), resumable.checkpoint))
		}
		return c.fail(interrupted.Errorf("interrupted"))
	case !started:
		// Cobra stops at the first flag that is wrong, which may come before this one.
		c.json = c.json || slices.Contains(args, "--json")
		return c.fail(usagef("%s (see %s --help)", strings.Join(strings.Fields(err.Error()), " "), command.CommandPath()))
	}
	return c.fail(err)
}

// usage marks err, unless it is nil, as a mistake that shows in the command line alone.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usagef("%w", err)
}

func usagef(format string, args ...any) error { return fault.Usage.Errorf(format, args...) }

// needs makes cobra check the number of arguments, and say what they are for.
func needs(check cobra.PositionalArgs, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if check(command, args) != nil {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return nil
	}
}

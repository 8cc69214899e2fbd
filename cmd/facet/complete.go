package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/facetclust/facet"
)

// addCompletions lets shells complete the values of flags, in a command and those below it.
func addCompletions(command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if complete := completionOf(flag); complete != nil {
			// This fails only for a flag that is absent or has a completion already.
			_ = command.RegisterFlagCompletionFunc(flag.Name, complete)
		}
	})
	for _, child := range command.Commands() {
		addCompletions(child)
	}
}

func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	if c, ok := flag.Value.(choice); ok {
		return cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)
	}
	return map[string]cobra.CompletionFunc{"method": completeMethod, "preset": completePreset, "set": completeSetting}[flag.Name]
}

func completeMethod(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, m := range facet.Methods() {
		names = append(names, cobra.CompletionWithDesc(m.Name, m.Summary))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completePreset(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return methodTyped(command).Presets, cobra.ShellCompDirectiveNoFileComp
}

func completeSetting(command *cobra.Command, _ []string, _ string) (keys []string, _ cobra.ShellCompDirective) {
	for _, s := range methodTyped(command).Settings {
		keys = append(keys, cobra.CompletionWithDesc(s.Key+"=", s.Help))
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// methodTyped describes the method on the line so far. An unknown one has nothing to offer.
func methodTyped(command *cobra.Command) facet.Method {
	name, _ := command.Flags().GetString("method")
	m, _ := facet.FindMethod(name)
	return m
}

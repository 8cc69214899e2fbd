package plan

import (
	"regexp"

	"github.com/facetclust/facet/fault"
)

// reserved matches the options by which a study finds its jobs, and they their
// trials. With --quiet, sbatch would queue a job and not give its id.
var reserved = regexp.MustCompile(`^(--(array|chdir|clusters?|job-name|output|quiet|wrap)(=|$)|-[aDMJoQ])`)

// CheckSbatch reports whether a study can pass an option on to sbatch.
func CheckSbatch(option string) error {
	switch {
	case len(option) < 2 || option[0] != '-' || option == "--":
		return fault.Usage.Errorf("%q is not an option of sbatch: write each as one word, such as --account=lab", option)
	case reserved.MatchString(option):
		return fault.Usage.Errorf("a study cannot pass %q to sbatch, since it would lose track of its jobs: leave it out", option)
	}
	return nil
}

// readSbatch turns the slurm table into options. Their values are for sbatch to judge.
func readSbatch(table value) (options []string) {
	table.only([]string{"partition", "time", "cpus", "memory", "options"})
	for _, named := range []Choice{{"partition", "--partition"}, {"time", "--time"}, {"cpus", "--cpus-per-task"}, {"memory", "--mem"}} {
		if v := table.get(named.Key); v.given() {
			options = append(options, named.Value+"="+v.word())
		}
	}
	for _, v := range table.get("options").list() {
		if err := CheckSbatch(v.word()); err != nil {
			v.fail("%w", err)
		}
		options = append(options, v.word())
	}
	return options
}

// Package slurm talks to a Slurm cluster, through sbatch, squeue and scontrol.
// It knows nothing of studies.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
)

// ErrAbsent means that this machine lacks Slurm's commands.
var ErrAbsent = errors.New("no Slurm on the PATH: use a login node of the cluster")

// ErrRefused is wrapped by an error of Submit after which no job was queued. After another, one may have been.
var ErrRefused = errors.New("the jobs were refused")

// ErrLimit is the ErrRefused of a limit on the user's jobs, such as MaxSubmitJobs, which counts each task of an array.
var ErrLimit = fmt.Errorf("%w by a limit of the cluster", ErrRefused)

var (
	// pastLimit matches the names of the limits on submitted jobs, and the text that sbatch prints for any of them.
	pastLimit = regexp.MustCompile(`SubmitJob|job submit limit`)
	// unanswered matches failures of the network, after which sbatch cannot know whether it was heard.
	unanswered = regexp.MustCompile(`(?i)timed out|send/recv|zero bytes|communication|(send|receive) failure|signal:`)
)

// arrayLimits matches MaxArraySize, and max_array_tasks among the SchedulerParameters.
var arrayLimits = regexp.MustCompile(`(?im)(?:^MaxArraySize\s*= |\bmax_array_tasks=)(\d+)`)

// MaxTasks returns the most tasks that an array may have, counting from 0.
func MaxTasks(ctx context.Context) (int, error) {
	config, err := call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	limit := parseMaxTasks(config)
	if limit == 0 {
		return 0, fault.Limit.Errorf("the cluster allows no job arrays (MaxArraySize is 0): submit one job that runs the plan with --jobs")
	}
	return limit, nil
}

func parseMaxTasks(config string) (least int) {
	for i, match := range arrayLimits.FindAllStringSubmatch(config, -1) {
		if limit, _ := strconv.Atoi(match[1]); i == 0 || limit < least {
			least = limit
		}
	}
	return least
}

// Array is a job array to submit. No shell reads any of its fields.
type Array struct {
	// Name holds no spaces or commas.
	Name  string
	Tasks int
	// AtOnce bounds the tasks that run together. 0 is no bound.
	AtOnce int
	// Dir is the tasks' working directory, and LogDir gets a file from each. Both are absolute.
	Dir, LogDir string
	// Options holds further options of sbatch.
	Options []string
	// Command holds the path of the script, and its arguments.
	Command []string
}

// Submit queues the array, and returns its job id.
func (a Array) Submit(ctx context.Context) (string, error) {
	indexes := fmt.Sprintf("--array=0-%d", a.Tasks-1)
	if a.AtOnce > 0 {
		indexes += fmt.Sprintf("%%%d", a.AtOnce)
	}
	// Slurm reads all of a log's path as a pattern, and a backslash would turn off its symbols.
	if strings.Contains(a.LogDir, `\`) {
		return "", fault.File.Errorf("%w: %s has a backslash in its path, so Slurm cannot write logs there: rename the folder", ErrRefused, a.LogDir)
	}
	log := strings.ReplaceAll(a.LogDir, "%", "%%") + "/%A_%a.log"
	// The last of two options wins, so Options can undo the first group and not the last.
	printed, err := call(ctx, "sbatch", slices.Concat(
		[]string{"--requeue", "--open-mode=append"},
		a.Options,
		[]string{"--parsable", indexes, "--job-name=" + a.Name, "--chdir=" + a.Dir, "--output=" + log},
		a.Command)...)
	switch {
	case err == nil:
	case ctx.Err() != nil || unanswered.MatchString(err.Error()):
		return "", err
	case pastLimit.MatchString(err.Error()):
		return "", fault.Limit.Errorf("%w (%w): check the time and the size that they ask for, or run the plan again when your other jobs have ended", ErrLimit, err)
	default:
		return "", fmt.Errorf("%w: %w", ErrRefused, err)
	}
	id, _, _ := strings.Cut(strings.TrimSpace(printed), ";") // A cluster's name may follow.
	if id == "" {
		return "", errors.New("sbatch queued no job: check its options")
	}
	return id, nil
}

// Task is a task of an array that has not ended.
type Task struct {
	// Array is the Name of its Array.
	Array string
	Index int
	// ID is what scancel and scontrol take.
	ID string
	// Started is false while the task waits for a node, for the first time or again.
	Started bool
	// Reason says why it waits, or is "".
	Reason string
}

// Tasks returns the tasks of the named arrays that have not ended.
func Tasks(ctx context.Context, arrays []string) ([]Task, error) {
	// Without --states=all, squeue documents only pending, running and completing jobs.
	printed, err := call(ctx, "squeue", "--noheader", "--all", "--array", "--states=all",
		"--name="+strings.Join(arrays, ","), "--format=%j|%K|%i|%T|%r")
	return parseTasks(printed), err
}

var (
	ended   = []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"}
	started = []string{"CONFIGURING", "RUNNING", "COMPLETING", "RESIZING", "SIGNALING", "STAGE_OUT", "STOPPED", "SUSPENDED"}
)

func parseTasks(printed string) (tasks []Task) {
	for line := range strings.Lines(printed) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 5)
		if len(fields) < 5 || slices.Contains(ended, fields[3]) {
			continue
		}
		if index, err := strconv.Atoi(fields[1]); err == nil {
			tasks = append(tasks, Task{fields[0], index, fields[2], slices.Contains(started, fields[3]), strings.TrimPrefix(fields[4], "None")})
		}
	}
	return tasks
}

// hidesJobs reports whether a user's variable would keep jobs from squeue, so that they
// passed for dead: its own filters, and a choice of cluster that only sbatch reads.
func hidesJobs(variable string) bool {
	return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SBATCH_CLUSTERS=")
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = slices.DeleteFunc(os.Environ(), hidesJobs)
	printed, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s ended with %w: %s", program, exit, strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", ErrAbsent
	}
	return string(printed), err
}

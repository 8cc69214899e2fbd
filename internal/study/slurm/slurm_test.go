package slurm

import (
	"errors"
	"slices"
	"testing"
)

func TestEndedTasksAreLeftOut(t *testing.T) {
	got := parseTasks(`CLUSTER: north
a|0|7_0|TIMEOUT|TimeLimit
a|1|7_1|SUSPENDED|None
a|2|7_2|PENDING|ReqNodeNotAvail, Reserved for maintenance
b|0|8_0|REQUEUE_HOLD|JobHeldUser
b|N/A|9|RUNNING|None
`)
	want := []Task{{"a", 1, "7_1", true, ""}, {"a", 2, "7_2", false, "ReqNodeNotAvail, Reserved for maintenance"}, {"b", 0, "8_0", false, "JobHeldUser"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLowerArrayLimitHolds(t *testing.T) {
	for config, want := range map[string]int{
		"MaxArraySize            = 1001\nMaxJobCount             = 10\n":                         1001,
		"MaxArraySize            = 100001\nSchedulerParameters     = defer,max_array_tasks=50\n": 50,
		"MaxArraySize            = 0\n":                                                          0,
	} {
		if got := parseMaxTasks(config); got != want {
			t.Errorf("%q gave %d, want %d", config, got, want)
		}
	}
}

func TestOnlyVariablesThatHideJobsAreDropped(t *testing.T) {
	for variable, want := range map[string]bool{
		"SQUEUE_PARTITION=short": true, "SBATCH_CLUSTERS=north": true, "SLURM_CLUSTERS=north": false, "SBATCH_ACCOUNT=lab": false,
	} {
		if got := hidesJobs(variable); got != want {
			t.Errorf("%s gave %t", variable, got)
		}
	}
}

func TestAbsenceIsToldFromFailure(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := MaxTasks(t.Context()); !errors.Is(err, ErrAbsent) {
		t.Errorf("got %v", err)
	}
}

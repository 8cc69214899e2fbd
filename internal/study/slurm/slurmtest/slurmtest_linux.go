// Package slurmtest starts a private Slurm cluster for a test, on Linux.
package slurmtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds a wait, so that a test that hangs says what it waited for.
const patience = 2 * time.Minute

// config has one node with one CPU, so tasks run one at a time. It listens on
// the loopback only, and its delays are as short as Slurm allows.
const config = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=%[3]d
SlurmdPort=%[4]d
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthInfo=socket=%[1]s/munge.socket,cred_expire=5
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1 RealMemory=1000
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=high Nodes=localhost PriorityTier=2 Default=YES
PartitionName=low Nodes=localhost PriorityTier=1
`

// Start runs a cluster until the test ends, and points Slurm's commands at it.
// Jobs in its default partition, high, pre-empt those in low. Where Slurm is not
// installed it skips the test, or fails it if FACET_REQUIRE_TOOLS is set.
func Start(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(program); err != nil {
			stop := t.Skip
			if os.Getenv("FACET_REQUIRE_TOOLS") != "" {
				stop = t.Fatal
			}
			stop("install slurmctld, slurmd, slurm-client and munge:", err)
		}
	}
	dir, err := os.MkdirTemp("", "slurm") //nolint:usetesting // A socket's path must be short.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	me, err := user.Current()
	check(t, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	ports := freePorts(t, 2)
	check(t, os.WriteFile(in("slurm.conf"), fmt.Appendf(nil, config, dir, me.Username, ports[0], ports[1]), 0o600))
	check(t, os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	t.Setenv("SLURM_CONF", in("slurm.conf"))

	// --force accepts a folder that other users cannot enter.
	daemon(t, dir, "munged", "--foreground", "--force", "--socket="+in("munge.socket"),
		"--key-file="+in("munge.key"), "--pid-file="+in("munge.pid"), "--seed-file="+in("munge.seed"))
	Await(t, "munged", func() bool { _, err := os.Stat(in("munge.socket")); return err == nil })
	daemon(t, dir, "slurmctld", "-D")
	daemon(t, dir, "slurmd", "-D", "-N", "localhost")
	Await(t, "an idle node", func() bool {
		state, _ := exec.Command("sinfo", "--noheader", "--format=%T").Output() // It fails until slurmctld is up.
		return string(state) == "idle\n"
	})
	// A job's processes would outlive slurmd.
	t.Cleanup(func() {
		Call(t, "scancel", "--user="+me.Username)
		AwaitEmptyQueue(t)
	})
}

func daemon(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, program+".log"))
	check(t, err)
	defer log.Close()
	command := exec.Command(program, args...)
	command.Dir, command.Stdout, command.Stderr = dir, log, log
	// Clean-ups do not run if the test is killed.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // It may have ended by itself.
		_ = command.Wait()
		if t.Failed() {
			printed, _ := os.ReadFile(log.Name())
			t.Logf("%s printed:\n%s", program, printed)
		}
	})
}

func freePorts(t *testing.T, count int) (ports []int) {
	t.Helper()
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// Call runs one of Slurm's commands, and returns what it printed.
func Call(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// Await waits until done reports true.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// AwaitEmptyQueue waits until every job has ended.
func AwaitEmptyQueue(t *testing.T) {
	t.Helper()
	Await(t, "an empty queue", func() bool { return Call(t, "squeue", "--noheader") == "" })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

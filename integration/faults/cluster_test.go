//go:build unix && slow

package faults

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

func TestARollingRestartBlocksAndFailsNoPage(t *testing.T) {
	t.Parallel()
	request := run.Request{URLs: startSites(t, faultHosts, 150, 20*time.Millisecond)}
	want := faultFreeOutcomes(t, request)
	f := fleet.Start(
		t,
		fleet.Config{NATSNodes: 3, Frontiers: 2, Workers: 2, ScanPools: 2, Env: []string{"BALEEN_HOST_RPS=10"}},
	)
	ref := submit(t, f, request)
	for _, s := range f.Services() {
		before := f.Frontiers[0].Metric("baleen_pages_total") + f.Frontiers[1].Metric("baleen_pages_total")
		proc.Await(t, "pages between restarts", func() bool {
			info, _ := f.Client(f.Frontiers[0]).Status(t.Context(), ref.ID, 0)
			return info.Ended() ||
				f.Frontiers[0].Metric("baleen_pages_total")+f.Frontiers[1].Metric("baleen_pages_total") > before
		})
		s.Signal(syscall.SIGTERM)
		if s.Wait() != 0 {
			t.Errorf("%s exited with %d on SIGTERM", s.URL, s.Wait())
		}
		s.Restart()
		f.AwaitReady(s)
	}
	for _, node := range f.NATS {
		node.Signal(syscall.SIGTERM)
		node.Wait()
		node.Restart()
		time.Sleep(time.Second)
	}
	compareOutcomes(t, outcomes(t, openStore(t, f, nil), awaitEnd(t, f, ref)), want)
}

// A quick restart of all NATS servers sometimes leaves a stream without a leader for good. With two copies of each
// stream, the loss of one server always does.
func TestAStreamThatStaysWithoutALeaderIsReplaced(t *testing.T) {
	t.Parallel()
	f := fleet.Start(t, fleet.Config{NATSNodes: 3, Env: []string{"BALEEN_NATS_REPLICAS=2"}})
	// With its worker paused, the run cannot end before the server is gone.
	f.Workers[0].Signal(syscall.SIGSTOP)
	ref := submit(t, f, run.Request{URLs: startSites(t, 1, 30, 0)})
	node := leaseKeeper(t, f)
	node.Signal(syscall.SIGTERM)
	node.Wait()
	proc.Await(t, "the lease to run out", func() bool { return f.Leader() == nil })
	f.Workers[0].Signal(syscall.SIGCONT)
	if records := outcomes(t, openStore(t, f, nil), awaitEnd(t, f, ref)); len(records) != 30 {
		t.Errorf("%d records", len(records))
	}
}

// leaseKeeper returns the NATS server that leads the lease's stream.
func leaseKeeper(t *testing.T, f *fleet.Fleet) *proc.Process {
	conn, err := nats.Connect(f.NATSURL, nats.RetryOnFailedConnect(true))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		t.Fatal(err)
	}
	var node int
	proc.Await(t, "the lease's stream to name its leader", func() bool {
		stream, err := js.Stream(t.Context(), "KV_baleen-lease")
		if err == nil {
			_, err = fmt.Sscanf(stream.CachedInfo().Cluster.Leader, "n%d", &node)
		}
		return err == nil
	})
	return f.NATS[node]
}

//go:build unix

package faults

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
	"baleen/internal/testkit/s3test"
)

var (
	seeds     = flag.Int("seeds", 0, "run this many schedules of faults over 2,000 pages, instead of one over 400")
	firstSeed = flag.Int("first-seed", 1, "the seed of the first schedule")
)

const (
	faultHosts = 4
	faultEvery = 3 * time.Second
)

// fault breaks something, and returns how to mend it.
type fault struct {
	name  string
	lasts time.Duration
	cause func() (mend func())
}

func allFaults(t *testing.T, f *fleet.Fleet, rng *rand.Rand) []fault {
	// A process that one fault holds is spared by the others.
	held := map[*proc.Process]bool{}
	hit := func(pick func() []*proc.Process, pause bool) func() func() {
		return func() func() {
			candidates := slices.DeleteFunc(pick(), func(p *proc.Process) bool { return held[p] })
			p := candidates[0]
			if held[p] = true; pause {
				p.Signal(syscall.SIGSTOP)
				return func() { held[p] = false; p.Signal(syscall.SIGCONT) }
			}
			p.Kill()
			return func() { held[p] = false; p.Restart() }
		}
	}
	anyOf := func(all []*proc.Process) func() []*proc.Process {
		return func() []*proc.Process {
			n := rng.IntN(len(all))
			return slices.Concat(all[n:], all[:n])
		}
	}
	leaderFirst := func() []*proc.Process {
		if leader := f.Leader(); leader != nil {
			return append([]*proc.Process{leader.Process}, processes(f.Frontiers)...)
		}
		return processes(f.Frontiers)
	}
	return []fault{
		{"kill the leader", 2 * time.Second, hit(leaderFirst, false)},
		{"pause the leader past its lease", 10 * time.Second, hit(leaderFirst, true)},
		{"kill a worker", 2 * time.Second, hit(anyOf(processes(f.Workers)), false)},
		{"pause a worker past its jobs' deadline", 12 * time.Second, hit(anyOf(processes(f.Workers)), true)},
		{"kill a scan pool", 2 * time.Second, hit(anyOf(processes(f.ScanPools)), false)},
		{"pause a scan pool", 6 * time.Second, hit(anyOf(processes(f.ScanPools)), true)},
		{"kill a NATS node", 2 * time.Second, hit(anyOf(f.NATS), false)},
		{"pause a NATS node", 5 * time.Second, hit(anyOf(f.NATS), true)},
		{"cut the store", 5 * time.Second, func() func() { f.StoreLink.Cut(); return f.StoreLink.Mend }},
		{"wipe NATS", 0, func() func() { wipeNATS(t, f); return func() {} }},
	}
}

func processes(services []*fleet.Service) (all []*proc.Process) {
	for _, s := range services {
		all = append(all, s.Process)
	}
	return all
}

func wipeNATS(t *testing.T, f *fleet.Fleet) {
	for _, node := range f.NATS {
		node.Kill()
	}
	searchNATSFiles(t, f)
	for i, node := range f.NATS {
		if err := os.RemoveAll(f.NATSDirs[i]); err != nil {
			t.Fatal(err)
		}
		node.Restart()
	}
}

func searchNATSFiles(t *testing.T, f *fleet.Fleet) {
	for _, dir := range f.NATSDirs {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), canary) {
				t.Errorf("%s holds the canary", path)
			}
			return nil
		})
	}
}

// injectFaults starts a fault at each interval, in the seed's order, so that the long ones overlap with others.
func injectFaults(t *testing.T, faults []fault, rng *rand.Rand) {
	rng.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	const step = 250 * time.Millisecond
	mends := map[time.Duration][]func(){}
	for now := time.Duration(0); len(faults)+len(mends) > 0; now += step {
		if now%faultEvery == 0 && len(faults) > 0 {
			time.Sleep(time.Duration(rng.Int64N(int64(step))))
			t.Log(time.Now().Format("15:04:05.0"), faults[0].name)
			mends[now+faults[0].lasts] = append(mends[now+faults[0].lasts], faults[0].cause())
			faults = faults[1:]
		}
		for _, mend := range mends[now] {
			mend()
		}
		delete(mends, now)
		time.Sleep(step)
	}
}

// faultFreeOutcomes crawls the sites with a fleet that nothing disturbs.
func faultFreeOutcomes(t *testing.T, request run.Request) map[string]string {
	f := fleet.Start(t, fleet.Config{})
	want := outcomes(t, openStore(t, f, nil), awaitEnd(t, f, submit(t, f, request)))
	for _, s := range f.Services() {
		s.Kill()
	}
	return want
}

func TestFaultsCostTimeAndNoPages(t *testing.T) {
	pages := 400
	if *seeds > 0 {
		pages = 2000
	}
	t.Parallel()
	request := run.Request{URLs: startSites(t, faultHosts, pages/faultHosts, 20*time.Millisecond)}
	want := faultFreeOutcomes(t, request)
	if len(want) != pages {
		t.Fatalf("%d records with no faults, want %d", len(want), pages)
	}
	for seed := *firstSeed; seed < *firstSeed+max(1, *seeds); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s3 := s3test.Start(t)
			// At this rate the run outlasts the start of the last fault.
			rate := float64(pages/faultHosts) / (10 * faultEvery).Seconds()
			f := fleet.Start(t, fleet.Config{
				NATSNodes: 3, Frontiers: 2, Workers: 3, ScanPools: 2, S3: &s3, Env: []string{fmt.Sprint("BALEEN_HOST_RPS=", rate)},
			})
			ref := submit(t, f, request)
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			injectFaults(t, allFaults(t, f, rng), rng)

			info := awaitEnd(t, f, ref)
			t.Log("the run took", info.EndedAt.Sub(info.CreatedAt).Round(time.Second))
			compareOutcomes(t, outcomes(t, openStore(t, f, &s3), info), want)
			searchNATSFiles(t, f)
			for _, s := range f.Services() {
				if strings.Contains(s.Output(), canary) || strings.Contains(s.Output(), "panic:") {
					t.Errorf("the log of %s holds the canary or a panic", s.URL)
				}
			}
		})
	}
}

func TestAStoreThatIsDownHoldsTheRunAndSaysSo(t *testing.T) {
	t.Parallel()
	s3 := s3test.Start(t)
	f := fleet.Start(t, fleet.Config{S3: &s3})
	// With its worker paused, the run cannot end before the store is cut.
	f.Workers[0].Signal(syscall.SIGSTOP)
	ref := submit(t, f, run.Request{URLs: startSites(t, 1, 60, 0)})
	f.StoreLink.Cut()
	f.Workers[0].Signal(syscall.SIGCONT)
	proc.Await(t, "the run to say that it is held", func() bool {
		info, _ := f.Client(f.Frontiers[0]).Status(t.Context(), ref.ID, 0)
		return info.Held != "" && f.Frontiers[0].Metric("baleen_runs_held") == 1
	})
	f.StoreLink.Mend()
	if info := awaitEnd(t, f, ref); len(outcomes(t, openStore(t, f, &s3), info)) != 60 || info.Held != "" {
		t.Errorf("%+v", info)
	}
}

// Package scanproc keeps scanner processes, feeds them texts and checks their reports.
// The bundled scanner is a long-lived process that speaks frames; any other is started for each text.
package scanproc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"baleen/internal/subprocess"
	"baleen/internal/subprocess/frame"
	"baleen/pkg/verdict"
)

// Bundled stands for the bundled scanner in Config.Scanners.
const Bundled = "bundled"

const (
	defaultTimeout = 10 * time.Second
	defaultMaxText = 16 << 20

	timeoutStep = 2 << 20 // a text gets one Timeout for each step begun
	maxAttempts = 3

	// startTimeout is the least time allowed for a start or a probe, which may meet a cold disk.
	startTimeout = 30 * time.Second
	probeText    = "Whales feed on krill."
)

// ErrClosed is the error of a scan that Close cut short or preceded. It is no fault of the text.
var ErrClosed = errors.New("the scanner pool is closed")

// Config says which scanners run and within which limits.
type Config struct {
	// Scanners holds Bundled or a program's path or name, for each scanner. Empty means Bundled.
	Scanners []string
	// Self is the command that starts the bundled scanner, such as {exe, "scanner", "serve"}.
	Self []string
	// RuleFiles are added to the bundled scanner's rules.
	RuleFiles []string
	// Size is how many processes scan at once. It defaults to the number of usable cores.
	Size int
	// Timeout is for each 2 MiB begun, from when a process gets the text. It defaults to 10 s.
	Timeout time.Duration
	// MaxText is the size of the largest text in bytes. It defaults to 16 MiB.
	MaxText int
	// OnRestart, if set, is called for each process that failed on a text. Calls may overlap.
	OnRestart func()
}

// driver is one way of running a scanner.
type driver interface {
	// probe starts the scanner once and returns its version line.
	probe(ctx context.Context, timeout time.Duration) (string, error)
	// sharesSlots says whether texts can queue at one process.
	sharesSlots() bool
	scan(ctx context.Context, text []byte, a attempt) (verdict.Report, error)
}

// attempt says where and how a text is scanned once.
type attempt struct {
	slot    int
	timeout time.Duration
	// fresh asks for a process that has seen no other text. The slot then holds no other.
	fresh bool
}

// scanError puts the failure of a process in verdict's terms. It returns any other error, or nil, unchanged.
func scanError(err error) error {
	for cause, failure := range processFailures {
		if errors.Is(err, cause) {
			return &failure
		}
	}
	return err
}

var processFailures = map[error]verdict.ScanError{
	subprocess.ErrTimedOut:       {Fault: verdict.TimedOut},
	subprocess.ErrCrashed:        {Fault: verdict.Crashed},
	subprocess.ErrBrokenPipe:     {Fault: verdict.BrokenPipe},
	subprocess.ErrWrongNonce:     {Fault: verdict.WrongNonce},
	subprocess.ErrOutputTooLarge: {Fault: verdict.OutputTooLarge, Number: verdict.MaxReportBytes},
	subprocess.ErrStderrTooLarge: {Fault: verdict.StderrTooLarge, Number: subprocess.MaxStderr},
}

// Pool is a verdict.Scanner that is safe for concurrent use.
type Pool struct {
	config    Config
	drivers   []driver
	version   string
	group     subprocess.Group
	slots     *slots
	closed    chan struct{}
	closeOnce sync.Once
}

// Start probes each scanner, and fails with the cause if one is unusable. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Pool, error) {
	config.Size = cmp.Or(config.Size, runtime.GOMAXPROCS(0))
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.MaxText = cmp.Or(config.MaxText, defaultMaxText)
	const largestText = frame.MaxBody - len(verdict.Sentinel)
	if config.Size < 0 || config.Timeout < 0 || config.MaxText < 0 || config.MaxText > largestText {
		return nil, errors.New("the scanners' number, time-out and text size must be positive, and the size under 1 GiB")
	}
	if len(config.Scanners) == 0 {
		config.Scanners = []string{Bundled}
	}
	spare := 0
	if slices.Equal(config.Scanners, []string{Bundled}) {
		spare = config.Size / 2
	}
	p := &Pool{
		config: config,
		slots:  newSlots(config.Size, spare),
		closed: make(chan struct{}),
	}
	var versions []string
	rulesUnused := len(config.RuleFiles) > 0
	for _, name := range config.Scanners {
		name = strings.TrimSpace(name)
		rulesUnused = rulesUnused && name != Bundled
		version, err := p.addScanner(ctx, name)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("scanner %q: %w", name, err)
		}
		versions = append(versions, version)
	}
	if rulesUnused {
		p.Close()
		return nil, errors.New("rule files are for the bundled scanner, which is not among the scanners")
	}
	p.version = joinVersions(versions)
	return p, nil
}

func (p *Pool) addScanner(ctx context.Context, name string) (version string, err error) {
	var d driver
	if name == Bundled {
		d, err = newFramed(&p.group, p.config.Self, p.config.RuleFiles, p.config.Size)
	} else {
		d, err = newOneShot(&p.group, name)
	}
	if err != nil {
		return "", err
	}
	p.drivers = append(p.drivers, d)
	return d.probe(ctx, max(p.config.Timeout, startTimeout))
}

func joinVersions(versions []string) string { return strings.Join(versions, " + ") }

// Version is the version line of each scanner, joined by " + ".
func (p *Pool) Version() string { return p.version }

// Scan waits for its turn and gives the text to every scanner. The error is a *verdict.ScanError
// if one of them failed three times or the text is too large, or else ErrClosed or ctx's error.
func (p *Pool) Scan(ctx context.Context, text []byte) (verdict.Report, error) {
	if len(text) > p.config.MaxText {
		return verdict.Report{}, &verdict.ScanError{Fault: verdict.InputTooLarge, Number: p.config.MaxText}
	}
	var merged verdict.Report
	var versions []string
	for _, d := range p.drivers {
		report, err := p.scanWith(ctx, d, text)
		if err != nil {
			return verdict.Report{}, err
		}
		merged.Findings = append(merged.Findings, report.Findings...)
		merged.LowConfidence += report.LowConfidence
		versions = append(versions, report.ScannerVersion)
	}
	merged.ScannerVersion = joinVersions(versions)
	return merged, nil
}

func (p *Pool) scanWith(ctx context.Context, d driver, text []byte) (verdict.Report, error) {
	for failures := 0; ; {
		// A retry gets a new process: whatever killed one idle process may have killed them all.
		report, err := p.try(ctx, d, text, failures > 0)
		if err == nil {
			return report, nil
		}
		if err := p.closedOrCancelled(ctx); err != nil {
			return verdict.Report{}, err
		}
		if errors.Is(err, errNotReached) {
			continue
		}
		if p.config.OnRestart != nil {
			p.config.OnRestart()
		}
		failures++
		if failures == maxAttempts {
			return verdict.Report{}, err
		}
	}
}

// try waits for a slot, and makes one attempt in it.
func (p *Pool) try(ctx context.Context, d driver, text []byte, fresh bool) (verdict.Report, error) {
	room := slotBytes
	if d.sharesSlots() && !fresh {
		room = min(max(len(text), minTextBytes), slotBytes)
	}
	slot, err := p.slots.take(ctx, room)
	if err != nil {
		return verdict.Report{}, err
	}
	defer p.slots.release(slot, room)
	if err := p.closedOrCancelled(ctx); err != nil {
		return verdict.Report{}, err
	}
	return d.scan(ctx, text, attempt{slot: slot, timeout: timeLimit(p.config.Timeout, len(text)), fresh: fresh})
}

func timeLimit(timeout time.Duration, size int) time.Duration {
	return timeout * time.Duration(max(1, (size+timeoutStep-1)/timeoutStep))
}

func (p *Pool) closedOrCancelled(ctx context.Context) error {
	select {
	case <-p.closed:
		return ErrClosed
	default:
		return ctx.Err()
	}
}

// Close fails the scans under way, and returns when every process is gone.
func (p *Pool) Close() {
	p.closeOnce.Do(func() {
		close(p.closed)
		p.group.Close()
	})
}

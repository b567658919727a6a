package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	startTimeout  = time.Minute
	hasNamespaces = runtime.GOOS == "linux"
)

// offlineFlags close what goes round the interception of requests, where there is no network namespace: WebSocket,
// WebTransport and speculation rules by the first, and WebRTC by the others. The headless shell spells the policy
// with "force-", and the full browser without.
var offlineFlags = []string{
	"--host-resolver-rules=MAP * ~NOTFOUND",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
}

var commonFlags = []string{
	"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-proxy-server",
	"--site-per-process", "--block-new-web-contents", "--deny-permission-prompts", "--disable-extensions",
	"--disable-component-extensions-with-background-pages", "--disable-background-networking",
	"--disable-component-update", "--disable-sync", "--disable-breakpad", "--password-store=basic",
	"--use-mock-keychain", "--mute-audio", "--disable-gpu", "--disable-software-rasterizer", "--disable-dev-shm-usage",
	"--hide-scrollbars", "--window-size=1,1",
	// A spare renderer would be started for each context, and never used. RenderDocument would give each page a new
	// frame and compositor. With ScriptStreaming, a page would look settled while another thread compiles its script.
	"--disable-features=SpareRendererForSitePerProcess,RenderDocument,BackForwardCache,MediaRouter," +
		"DialMediaRouteProvider,Translate,ScriptStreaming",
}

// scriptFlags suit scripts that run once: optimizing them costs more than it saves, and so do frequent collections.
const scriptFlags = "--no-opt --no-maglev --no-flush-bytecode --min-semi-space-size=16"

// isolation is how a browser is kept from the network.
type isolation struct {
	namespace bool
	flags     []string
}

// process is a running browser. It shows one page at a time, so every request that it makes is that page's, and
// killing it harms no other.
type process struct {
	*conn
	cmd     *exec.Cmd
	profile string
	pipes   []*os.File
	current atomic.Pointer[tab]
	// windows ends with the one that was used last. All are of one Page.Group, and all others are empty.
	windows []*window
	// pages counts those that it has rendered.
	pages   int
	stopped sync.Once
}

// start runs a browser. It exits when its pipes close, so it never outlives this process.
func start(ctx context.Context, cfg Config, isolated isolation) (*process, error) {
	parent := os.TempDir()
	if os.Geteuid() == 0 {
		parent = "/tmp" // Root's own may be closed to the user that the browser runs as.
	}
	profile, err := os.MkdirTemp(parent, "baleen-browser-")
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	childIn, commands, errIn := os.Pipe()
	replies, childOut, errOut := os.Pipe()
	p := &process{conn: newConn(commands), profile: profile, pipes: []*os.File{commands, replies}}
	p.cmd = exec.Command(cfg.Path, slices.Concat(commonFlags, isolated.flags, cfg.flags(profile))...)
	p.cmd.Dir = profile
	p.cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + profile, "TMPDIR=" + profile, "TEMP=" + profile}
	err = errors.Join(errIn, errOut)
	if err == nil {
		err = launch(p.cmd, childIn, childOut, isolated.namespace)
	}
	closeAll(childIn, childOut)
	if err == nil {
		go p.read(replies, p.dispatch)
		ctx, cancel := context.WithTimeout(ctx, startTimeout)
		defer cancel()
		// On a page's session, this would miss pop-ups, workers, and frames in other processes.
		err = p.call(ctx, "", "Fetch.enable", nil, nil)
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("starting %s: %w", cfg.Path, err)
	}
	return p, nil
}

func (cfg Config) flags(profile string) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--user-agent=" + cfg.UserAgent,
		fmt.Sprintf("--js-flags=--max-old-space-size=%d %s", cfg.MaxMemory>>20, scriptFlags),
	}
	if runtime.GOOS == "linux" {
		// There the network service has no sandbox, and a process of its own only makes a start a third dearer.
		flags = append(flags, "--enable-features=NetworkServiceInProcess2")
	}
	if cfg.NoSandbox {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// dispatch gives an event to the page at hand. A request that comes between pages is never answered.
func (p *process) dispatch(event *message) {
	if t := p.current.Load(); t != nil {
		t.handle(event)
	}
}

func (p *process) hasGone() bool {
	select {
	case <-p.closed:
		return true
	default:
		return false
	}
}

// stop kills the browser and removes its profile. It is harmless to repeat.
func (p *process) stop() {
	p.stopped.Do(func() {
		closeAll(p.pipes...)
		if p.cmd.Process != nil {
			kill(p.cmd.Process)
			_ = p.cmd.Wait() // It reports the kill.
		}
		// A child that is still dying may write to the profile.
		for try := 0; os.RemoveAll(p.profile) != nil && try < 10; try++ {
			time.Sleep(50 * time.Millisecond)
		}
	})
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

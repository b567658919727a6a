package worker

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"baleen/internal/bus"
	"baleen/internal/service"
	"baleen/internal/worker/browser"
	"baleen/internal/worker/subresource"
)

// RenderConfig is the settings of a worker's browsers. It has none if Path is empty.
type RenderConfig struct {
	browser.Config
	// Slots is the number of crawl pages that are rendered at once.
	Slots int
	// Only keeps the worker from all other jobs.
	Only bool
}

func renderConfig(env *service.Env) (cfg RenderConfig, err error) {
	b := env.Browser
	cfg = RenderConfig{Slots: b.Slots, Only: b.Only, Config: browser.Config{
		UserAgent: env.Worker.UserAgent, NoSandbox: !b.Sandbox, Timeout: b.Timeout, MaxMemory: int64(b.Memory),
	}}
	switch b.Program {
	case "none":
	case "":
		cfg.Path = browser.Find()
	default:
		if cfg.Path, err = exec.LookPath(b.Program); err == nil {
			cfg.Path, err = filepath.Abs(cfg.Path)
		}
		if err != nil {
			return cfg, fmt.Errorf("BALEEN_BROWSER: %w", err)
		}
	}
	if cfg.Only && cfg.Path == "" {
		return cfg, errors.New("BALEEN_RENDER_ONLY needs a browser: install one, or name it in BALEEN_BROWSER")
	}
	return cfg, nil
}

func (w *Worker) addBrowsers(registry prometheus.Registerer) {
	running := func() float64 { return 0 }
	if cfg := w.cfg.Render; cfg.Path != "" {
		w.browsers = browser.NewPool(cfg.Config, cfg.Slots+openSlots(cfg.Slots), w.log)
		w.browserCache = subresource.NewCacheBeside(w.sheetCache, decodeForBrowser)
		running = func() float64 { return float64(w.browsers.Running()) }
	}
	promauto.With(registry).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "baleen_browsers", Help: "Browsers that this worker has running."}, running)
}

// slots returns the queues that the worker takes jobs from, and how many at once.
func (w *Worker) slots() map[bus.Queue]int {
	slots := map[bus.Queue]int{}
	if !w.cfg.Render.Only {
		slots[bus.CrawlQueue], slots[bus.OpenQueue] = w.cfg.Slots, openSlots(w.cfg.Slots)
	}
	if w.browsers != nil {
		slots[bus.RenderCrawlQueue], slots[bus.RenderOpenQueue] = w.cfg.Render.Slots, openSlots(w.cfg.Render.Slots)
	}
	return slots
}

func openSlots(crawlSlots int) int { return (crawlSlots + 3) / 4 }

package config

import (
	"time"

	"baleen/internal/run"
)

// Browser says how pages are rendered.
type Browser struct {
	Program string        `env:"BROWSER" doc:"The Chromium, Chrome or headless shell to render with, or none. Unset finds one that is installed."`
	Slots   int           `env:"BROWSER_SLOTS" envDefault:"4" doc:"Crawl pages rendered at once, each in a browser of its own. A quarter as many again are kept for single pages."`
	Memory  run.Size      `env:"BROWSER_MEMORY" envDefault:"1GiB" doc:"The memory at which a browser is killed, and its page fails. Outside Linux it bounds only the heap of scripts."`
	Timeout time.Duration `env:"RENDER_TIMEOUT" envDefault:"30s" doc:"The time for a page in the browser, apart from waiting for its requests. One that is still changing after half of it is read as it stands."`
	Sandbox bool          `env:"BROWSER_SANDBOX" envDefault:"true" doc:"Keep Chromium's own sandbox on. Turn it off only inside another one, since a page that takes over the browser can then do all that its user can."`
	Only    bool          `env:"RENDER_ONLY" envDefault:"false" doc:"Make a worker service take only the jobs that need a browser."`
}

func (b *Browser) check(p *problems) {
	p.need(b.Slots >= 1, "BROWSER_SLOTS must be 1 or more")
	p.need(b.Memory >= 256<<20, "BROWSER_MEMORY must be at least 256MiB")
	p.need(b.Timeout >= time.Second, "RENDER_TIMEOUT must be at least 1s")
}

package browser

import (
	"context"
	"errors"
	"slices"

	"baleen/internal/worker/browser/snapshot"
)

// maxWindows is how many sites of one crawl a browser keeps a window for.
const maxWindows = 8

// group names the pages that may follow each other in one window. The zero value is that of a page that has its own.
type group struct{ name, origin string }

func (page *Page) group() group {
	if page.Group == "" {
		return group{}
	}
	return group{page.Group, page.URL.Origin()}
}

// window is a target in a browser context of its own, which shares no process, cookies, storage or cache with any
// other. Starting its process and compiling a site's scripts cost more than the rest of a page.
type window struct {
	group group
	// The target's id is also its main frame's.
	contextID, targetID, session string
}

type command struct {
	session, method string
	args            params
}

func (p *process) callEach(ctx context.Context, commands ...command) error {
	for _, c := range commands {
		if err := p.call(ctx, c.session, c.method, c.args, nil); err != nil {
			return err
		}
	}
	return nil
}

// windowOf returns the index of a group's window, or -1.
func (p *process) windowOf(g group) int {
	return slices.IndexFunc(p.windows, func(w *window) bool { return w.group == g })
}

func (p *process) lastWindow() *window { return p.windows[len(p.windows)-1] }

// useWindow makes an empty window of a group the last. Nothing of another Page.Group stays in the browser.
func (p *process) useWindow(ctx context.Context, g group) error {
	if i := p.windowOf(g); i >= 0 {
		w := p.windows[i]
		p.windows = append(slices.Delete(p.windows, i, i+1), w)
		return nil
	}
	for len(p.windows) == maxWindows || len(p.windows) > 0 && p.windows[0].group.name != g.name {
		if err := p.closeOldestWindow(ctx); err != nil {
			return err
		}
	}
	return p.openWindow(ctx, g)
}

func (p *process) openWindow(ctx context.Context, g group) error {
	var made struct{ BrowserContextID, TargetID, SessionID string }
	if err := p.call(ctx, "", "Target.createBrowserContext", nil, &made); err != nil {
		return err
	}
	blank := params{"url": "about:blank", "browserContextId": made.BrowserContextID}
	if err := p.call(ctx, "", "Target.createTarget", blank, &made); err != nil {
		return err
	}
	attach := params{"targetId": made.TargetID, "flatten": true}
	if err := p.call(ctx, "", "Target.attachToTarget", attach, &made); err != nil {
		return err
	}
	w := &window{g, made.BrowserContextID, made.TargetID, made.SessionID}
	p.windows = append(p.windows, w)
	return p.callEach(ctx,
		command{"", "Browser.setDownloadBehavior", params{"behavior": "deny", "browserContextId": w.contextID}},
		command{w.session, "Page.enable", nil},
		// Its events are wanted, and no bodies.
		command{w.session, "Network.enable", params{
			"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1,
		}},
		command{w.session, "Page.addScriptToEvaluateOnNewDocument", params{"source": settleScript}},
		// The page is laid out for a whole screen, and only the window's own size is drawn.
		command{w.session, "Emulation.setDeviceMetricsOverride", params{
			"width": snapshot.ScreenWidth, "height": snapshot.ScreenHeight, "deviceScaleFactor": 1, "mobile": false,
			"screenWidth": snapshot.ScreenWidth, "screenHeight": snapshot.ScreenHeight,
			"dontSetVisibleSize": true,
		}},
	)
}

// removePage ends the page at hand. Windows are kept if another page may use them, unless what they hold would take
// much of that page's memory.
func (p *process) removePage(ctx context.Context, maxMemory int64) error {
	for p.lastWindow().group == (group{}) || p.memory(ctx) > maxMemory/2 {
		if err := p.closeOldestWindow(ctx); err != nil || len(p.windows) == 0 {
			return err
		}
	}
	return p.emptyWindow(ctx)
}

// emptyWindow ends the page, and then removes all that it stored. Frames of other origins are never loaded, so only
// its own has storage. settle.js clears what belongs to the window itself.
func (p *process) emptyWindow(ctx context.Context) error {
	w := p.lastWindow()
	if err := p.call(ctx, w.session, "Page.navigate", params{"url": "about:blank"}, nil); err != nil {
		return err
	}
	// That reply comes while the page may still run. This one waits for the next document.
	var reply struct{ Result struct{ Value any } }
	if err := p.call(ctx, w.session, "Runtime.evaluate", params{"expression": "location.href"}, &reply); err != nil {
		return err
	}
	if reply.Result.Value != "about:blank" {
		return errors.New("the page did not leave")
	}
	return p.callEach(ctx,
		command{w.session, "Page.resetNavigationHistory", nil},
		command{w.session, "Storage.clearDataForOrigin", params{"origin": w.group.origin, "storageTypes": "all"}},
		command{"", "Storage.clearCookies", params{"browserContextId": w.contextID}},
	)
}

func (p *process) closeOldestWindow(ctx context.Context) error {
	w := p.windows[0]
	p.windows = slices.Delete(p.windows, 0, 1)
	return p.call(ctx, "", "Target.disposeBrowserContext", params{"browserContextId": w.contextID}, nil)
}

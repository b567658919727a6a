package browser

import (
	"context"
	"errors"

	"baleen/internal/worker/browser/snapshot"
)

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

func (p *process) hasWindowOf(g group) bool { return p.window != nil && p.window.group == g }

// useWindow leaves the browser with one window, which is empty and is a group's.
func (p *process) useWindow(ctx context.Context, g group) error {
	if p.hasWindowOf(g) {
		return nil
	}
	if err := p.closeWindow(ctx); err != nil {
		return err
	}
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
	p.window = w
	return p.callEach(ctx,
		command{"", "Browser.setDownloadBehavior", params{"behavior": "deny", "browserContextId": w.contextID}},
		command{w.session, "Page.enable", nil},
		command{w.session, "Page.addScriptToEvaluateOnNewDocument", params{"source": settleScript}},
		// The page is laid out for a whole screen, and only the window's own size is drawn.
		command{w.session, "Emulation.setDeviceMetricsOverride", params{
			"width": snapshot.ScreenWidth, "height": snapshot.ScreenHeight, "deviceScaleFactor": 1, "mobile": false,
			"screenWidth": snapshot.ScreenWidth, "screenHeight": snapshot.ScreenHeight,
			"dontSetVisibleSize": true,
		}},
	)
}

// tidy removes a page. Its window is kept if another page may use it, unless what it holds would take much of that
// page's memory.
func (p *process) tidy(ctx context.Context, maxMemory int64) error {
	if p.window.group == (group{}) || p.memory(ctx) > maxMemory/2 {
		return p.closeWindow(ctx)
	}
	return p.emptyWindow(ctx)
}

// emptyWindow ends the page, and then removes all that it stored. Frames of other origins are never loaded, so only
// its own has storage. settle.js clears what belongs to the window itself.
func (p *process) emptyWindow(ctx context.Context) error {
	w := p.window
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

func (p *process) closeWindow(ctx context.Context) error {
	w := p.window
	if w == nil {
		return nil
	}
	p.window = nil
	return p.call(ctx, "", "Target.disposeBrowserContext", params{"browserContextId": w.contextID}, nil)
}

package run

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"baleen/pkg/extract"
	"baleen/pkg/secrets"
)

// Render says which pages are read in a browser.
type Render string

// The values of Render. The zero value means RenderAuto.
const (
	RenderAuto   Render = "auto"
	RenderAlways Render = "always"
	RenderNever  Render = "never"
)

// Renders returns the values of Render.
func Renders() []Render { return []Render{RenderAuto, RenderAlways, RenderNever} }

// MaxWait is the longest time that a page can be asked to get.
const MaxWait = time.Minute

const maxWaitSelector = 1 << 10

// The rules of NEEDS_JAVASCRIPT.
const (
	RuleRenderNever    = "render-never"
	RuleNoBrowser      = "no-browser"
	RuleBrowserStart   = "browser-start"
	RuleBrowserCrashed = "browser-crashed"
	RuleRenderTime     = "render-time"
	RuleRenderMemory   = "render-memory"
	RuleRenderedEmpty  = "rendered-empty"
	RuleRequestsFailed = "requests-failed"
)

// isBrowsersFault says whether a rule tells nothing about what the page holds.
func isBrowsersFault(rule string) bool {
	return rule != "" && rule != RuleRenderNever && rule != RuleRenderedEmpty
}

// The warnings of rendering.
const (
	WarnNotRendered   = "not-rendered"
	WarnRequestFailed = "page-request-failed"
	WarnWaitFor       = "wait-for-unmatched"
)

// RendersAll says whether every HTML page is read in a browser. To wait for something implies that.
func (o PageOptions) RendersAll() bool { return o.Render == RenderAlways || o.WaitFor != "" }

// Wait reads WaitFor, which is a time or else a CSS selector.
func (o PageOptions) Wait() (wait time.Duration, selector string) {
	if wait, err := time.ParseDuration(o.WaitFor); err == nil {
		return wait, ""
	}
	return 0, o.WaitFor
}

func (o PageOptions) validateRendering() error {
	wait, selector := o.Wait()
	_, notNumber := strconv.ParseFloat(selector, 64)
	switch {
	case o.Render != "" && !slices.Contains(Renders(), o.Render):
		return errors.New("render must be auto, always or never")
	case o.Render == RenderNever && o.WaitFor != "":
		return errors.New("only a rendered page can be waited for, and render is never")
	case wait < 0 || wait > MaxWait:
		return fmt.Errorf("the time to wait for must be from 0 to %v", MaxWait)
	case notNumber == nil:
		return errors.New("the time to wait for needs a unit, as in 2s or 500ms")
	case selector == "":
		return nil
	case len(selector) > maxWaitSelector || secrets.InURL(selector):
		return errors.New("the selector to wait for must be short, and hold no credential")
	}
	return extract.Options{Select: []string{selector}}.Validate()
}

package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
)

const (
	// A notice, a challenge or a redirect stub has less text than this; a page about one has more.
	maxNoticeBytes    = 300
	maxChallengeBytes = 900

	surroundings = view.Nav | view.Header | view.Footer | view.Overlay
)

// classify sets Refresh and Unusable for a page that only stands in for the real one.
func (x *extractor) classify(page *markup.Page) {
	if x.page.Rendered != nil {
		x.classifyRendered(page)
		return
	}
	v := &x.view
	x.doc.AwaitsScript = x.awaitsScript(page)
	x.findRedirect(page)
	switch {
	case x.isChallenge(page):
		x.doc.Unusable = reason.BotChallenge
	case x.doc.Refresh != "":
	case len(page.Scripts) > 0 && len(v.Text) < maxNoticeBytes && x.isBare(), x.leavesByScript(page), x.isTeaser(page):
		x.doc.Unusable = reason.NeedsJavaScript
	}
}

// isBare reports whether the page shows nothing but its surroundings and notices to wait.
func (x *extractor) isBare() bool {
	v := &x.view
	for i := range v.Blocks {
		b := &v.Blocks[i]
		if v.Boxes[b.Box].Region&surroundings == 0 && !isPlaceholder(v.BlockText(b)) {
			return false
		}
	}
	return true
}

// prose returns the size of the page's own paragraphs, and whether it shows a top heading.
func (x *extractor) prose() (size int, titled bool) {
	const sentence = 60
	v := &x.view
	for i := range v.Blocks {
		b := &v.Blocks[i]
		if box := &v.Boxes[b.Box]; box.Region&(view.Nav|view.Footer|view.Overlay) == 0 {
			titled = titled || box.Node.DataAtom == atom.H1 && v.LinkBytes(b) == 0
			if own := int(b.End-b.Start) - v.LinkBytes(b); own >= sentence {
				size += own
			}
		}
	}
	return size, titled
}

func isPlaceholder(s string) bool {
	if len(s) > maxNoticeBytes {
		return false
	}
	s = strings.ToLower(s)
	if strings.Contains(s, "javascript") {
		return text.ContainsAny(s, "enable", "disabled", "requires javascript", "javascript is required",
			"turn on", "activate")
	}
	switch strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
	case "loading", "please wait", "loading, please wait", "skip to content", "skip to main content",
		"redirecting", "redirecting, please wait", "you are being redirected":
		return true
	}
	return false
}

// classifyRendered sets Unusable for a page that a browser has not got past its stand-in.
func (x *extractor) classifyRendered(page *markup.Page) {
	switch {
	case x.isChallenge(page):
		x.doc.Unusable = reason.BotChallenge
	case x.isBare() && (len(x.view.Text) < maxNoticeBytes || x.showsPlaceholder()):
		x.doc.Unusable = reason.NeedsJavaScript
	}
}

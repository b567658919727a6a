package extract

import (
	"slices"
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

// isChallenge needs a short page that speaks to the visitor, so that pages about such checks pass.
func (x *extractor) isChallenge(page *markup.Page) bool {
	v := &x.view
	if len(v.Text) > maxChallengeBytes {
		return false
	}
	title := strings.ToLower(strings.TrimSpace(v.Title))
	asks := false
	for i := range v.Blocks {
		b := &v.Blocks[i]
		if v.Boxes[b.Box].Kind == view.Pre {
			return false
		}
		asks = asks || addressesVisitor(strings.ToLower(v.BlockText(b)))
	}
	waiting := text.ContainsAny(title,
		"just a moment", "attention required", "pardon our interruption", "robot check", "ddos-guard")
	if asks || waiting && len(page.Scripts) > 0 {
		return true
	}
	return len(v.Text) < maxNoticeBytes && x.isBare() && slices.ContainsFunc(page.Scripts, func(script string) bool {
		return text.ContainsAny(script, "_cf_chl_opt", "captcha-delivery.com", "px-captcha", "awswaf.com")
	})
}

var normalWording = strings.NewReplacer("’", "'", "you're", "you are", "you’re", "you are", " that ", " ")

// addressesVisitor looks for a demand at the start of a sentence, not for a mention within one.
func addressesVisitor(s string) bool {
	s = normalWording.Replace(s)
	for sentence := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '.' || r == '!' || r == '\n' }) {
		sentence = strings.TrimSpace(sentence)
		for _, lead := range []string{"sorry, ", "to continue, ", "please ", "we just need to ", "we need to ", "let's "} {
			sentence = strings.TrimPrefix(sentence, lead)
		}
		verb, rest, _ := strings.Cut(sentence, " ")
		switch verb {
		case "verify", "verifying", "confirm", "prove", "make", "making", "press", "complete", "solve", "check", "click":
			if text.ContainsAny(rest, "you are human", "you are a human", "you are not a robot", "you are not a bot",
				"the security check to", "the captcha to", "the captcha below") {
				return true
			}
		case "are":
			if text.ContainsAny(rest, "you a robot?", "you human?", "you a human?") && len(rest) < 16 {
				return true
			}
		case "checking":
			if text.ContainsAny(rest, "your browser before", "if the site connection is secure") {
				return true
			}
		}
	}
	return false
}

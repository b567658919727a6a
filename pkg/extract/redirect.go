package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
)

const (
	// maxRefreshSeconds is the longest wait of a redirect. A longer one ends a session, or renews the page.
	maxRefreshSeconds = 60
	// maxRedirectScript is the size of the longest script that is searched for a redirect.
	maxRedirectScript = 8 << 10
)

var (
	// setsLocation finds a script that may leave the page.
	setsLocation = regexp.MustCompile(`\blocation(\.href|\.pathname)?\s*=[^=]|\blocation\.(replace|assign|reload)\s*\(|` +
		`\.submit\(\)`)
	// onlySetsLocation matches a script that does nothing but go to a fixed address, at once or after a wait.
	onlySetsLocation = regexp.MustCompile(`^\s*(?:<!--\s*|//.*\n\s*)*` +
		`(?:(?:window\.)?(?:setTimeout\s*\(|onload\s*=)\s*(?:function\s*\(\)|\(\)\s*=>)\s*\{?\s*)?` +
		`(?:(?:window|document|self|top)\.)*location(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*` +
		`(?:"([^"\\\n]+)"|'([^'\\\n]+)')(?:\s*\+\s*(?:window\.)?location\.hash)?` +
		`[\s;)}]*(?:,\s*(\d{1,5})\s*\)[\s;]*)?(?://.*\s*)*$`)
)

// noticePhrases say that the reader is being sent elsewhere.
var noticePhrases = []string{
	"redirecting", "be redirected", "being redirected", "not redirected", "automatically redirected", "forwarded",
	"has moved", "have moved", "has been moved", "page moved", "moved permanently", "taking you to", "one moment",
	"please wait", "weitergeleitet", "weiterleitung", "umgezogen", "redirigé", "redirection", "redirigi",
	"redireccion", "redirecion", "reindirizza", "doorgestuurd", "przekierow", "перенаправл", "переадрес",
	"リダイレクト", "移動します", "移転しました", "跳转", "跳轉", "重定向", "이동합니다",
}

// findRedirect sets Refresh for a page that only leads to another. Any other refresh counts as a link.
func (x *extractor) findRedirect(page *markup.Page) {
	seconds, target := parseRefresh(cmp.Or(x.page.Header.Get("Refresh"), page.Refresh))
	switch {
	case target == "":
	case seconds == 0 && x.isShort(target), seconds <= maxRefreshSeconds && x.announces(target):
		x.doc.Refresh = x.links.location(x.page.URL, target)
		return
	default:
		x.links.Add(target)
	}
	if !x.isShort("") {
		return
	}
	if target := scriptTarget(scriptsOf(page)); target != "" && x.isOtherPage(target) {
		x.doc.Refresh = x.links.location(x.page.URL, target)
	}
}

// isShort reports whether the page, less its surroundings, has no room for more than a notice that names target.
func (x *extractor) isShort(target string) bool { return x.ownBytes() < maxNoticeBytes+2*len(target) }

// ownBytes returns the size of the text outside the page's surroundings.
func (x *extractor) ownBytes() int {
	v, size := &x.view, 0
	for i := range v.Blocks {
		if b := &v.Blocks[i]; v.Boxes[b.Box].Region&surroundings == 0 {
			size += int(b.End - b.Start)
		}
	}
	return size
}

// announces reports whether the page only tells the reader that it leads to target, another page.
func (x *extractor) announces(target string) bool {
	if !x.isOtherPage(target) || !x.isShort(target) {
		return false
	}
	address := x.links.Resolve(target)
	return x.isNotice() || slices.ContainsFunc(x.view.Targets, func(t view.Target) bool { return t.URL == address })
}

func (x *extractor) isOtherPage(target string) bool {
	address, _, _ := strings.Cut(x.links.Resolve(target), "#")
	return address != "" && address != x.doc.URL
}

func (x *extractor) isNotice() bool {
	return x.isBare() || text.ContainsAny(strings.ToLower(text.String(x.view.Text)), noticePhrases...)
}

// leavesByScript reports whether the page is a notice whose script works out where to go.
func (x *extractor) leavesByScript(page *markup.Page) bool {
	if !x.isShort("") || !x.isNotice() {
		return false
	}
	// The script may be in a file of its own, which is not read.
	return len(page.Scripts) > 0 && x.saysRedirecting() || slices.ContainsFunc(scriptsOf(page), func(script string) bool {
		return len(script) <= maxRedirectScript && setsLocation.MatchString(script)
	})
}

// saysRedirecting reports whether one of the page's lines is no more than a word that the reader is being sent on.
func (x *extractor) saysRedirecting() bool {
	return slices.ContainsFunc(x.view.Blocks, func(b view.Block) bool {
		line := x.view.BlockText(&b)
		return isPlaceholder(line) && strings.Contains(strings.ToLower(line), "redirect")
	})
}

// scriptsOf returns the page's scripts, with the body's onload handler.
func scriptsOf(page *markup.Page) []string {
	for root := range page.Root.ChildNodes() {
		for n := range root.ChildNodes() {
			if handler := markup.Attr(n, "onload"); n.DataAtom == atom.Body && handler != "" {
				return append(slices.Clip(page.Scripts), handler)
			}
		}
	}
	return page.Scripts
}

// scriptTarget returns the address to which one of the scripts is sure to go soon, or "".
func scriptTarget(scripts []string) string {
	for _, script := range scripts {
		if len(script) > maxRedirectScript || !strings.Contains(script, "location") {
			continue
		}
		if match := onlySetsLocation.FindStringSubmatch(script); match != nil {
			milliseconds, _ := strconv.Atoi(match[3]) // no digits give 0
			if milliseconds <= 1000*maxRefreshSeconds {
				return cmp.Or(match[1], match[2])
			}
		}
	}
	return ""
}

// parseRefresh returns the wait and the address of a refresh, which is "" if it names none:
// https://html.spec.whatwg.org/#shared-declarative-refresh-steps
func parseRefresh(content string) (seconds int, target string) {
	const space = " \t\n\f\r"
	content = strings.TrimLeft(content, space)
	rest := strings.TrimLeft(content, "0123456789.")
	if rest == content {
		return 0, ""
	}
	digits, _, _ := strings.Cut(content[:len(content)-len(rest)], ".")
	seconds, _ = strconv.Atoi(digits) // no digits give 0, and too many the largest number
	rest = strings.TrimLeft(rest, space+";,")
	if len(rest) > 3 && strings.EqualFold(rest[:3], "url") {
		if after, ok := strings.CutPrefix(strings.TrimLeft(rest[3:], space), "="); ok {
			rest = strings.TrimLeft(after, space)
		}
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return seconds, strings.TrimSpace(rest)
}

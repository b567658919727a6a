// Package sitemap reads the lists of URLs that sites publish: sitemaps, feeds and llms.txt. It does no I/O.
// Every entry is remote text that has yet to pass the scan, scope, robots.txt and the guard.
package sitemap

import (
	"bytes"
	"slices"
	"strings"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// The limits of one file, from https://www.sitemaps.org/protocol.html.
const (
	MaxEntries = 50_000
	MaxBytes   = 50 << 20 // after inflating
)

// The rules that errors of this package name.
const (
	RuleNotAList  = "not-a-url-list"
	RuleMalformed = "malformed-sitemap"
	RuleTooLarge  = "sitemap-too-large"
)

// List holds a file's entries in their order. Those that are not http or https URLs are left out.
type List struct {
	Pages, Sitemaps []Entry
	// Truncated says that the file goes on past MaxEntries, or that its URLs pass MaxBytes once resolved.
	Truncated bool
}

// Entry is one URL of a list.
type Entry struct {
	// URL is resolved and serialized, without a fragment unless that is a route.
	URL string
	// AsWritten is the text that the guard must judge.
	AsWritten string
}

// collector fills a List within the limits.
type collector struct {
	List
	base         weburl.URL
	count, bytes int
}

func (c *collector) add(to *[]Entry, href string) {
	href = strings.TrimSpace(href)
	if href == "" {
		return
	}
	c.count++
	if c.count > MaxEntries || c.bytes > MaxBytes {
		c.Truncated = true
		return
	}
	address, fragment, _ := strings.Cut(href, "#")
	href = strings.Clone(address + weburl.Route(fragment)) // so that an entry does not keep its whole file in memory
	u, err := c.base.Resolve(href)
	if err != nil || address == "" {
		return
	}
	c.bytes += len(u.String())
	*to = append(*to, Entry{u.String(), weburl.AsWritten(c.base, href, u)})
}

func isAbsolute(text string) bool {
	start := strings.ToLower(text[:min(len(text), len("https://"))])
	return start == "https://" || strings.HasPrefix(start, "http://")
}

func startsWithTag(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<"))
}

// isHTML recognizes the page that many sites answer any path with.
func isHTML(text []byte) bool {
	head := bytes.ToLower(text[:min(len(text), 4096)])
	return startsWithTag(head) && slices.ContainsFunc([]string{"<!doctype html", "<html", "<head>", "<body"},
		func(tag string) bool { return bytes.Contains(head, []byte(tag)) })
}

func errNotAList() error  { return reason.New(reason.UnsupportedContentType, RuleNotAList) }
func errMalformed() error { return reason.New(reason.FetchFailed, RuleMalformed) }
func errTooLarge() error  { return reason.New(reason.ContentTooLarge, RuleTooLarge) }

package scope

import (
	"hash/maphash"
	"regexp"
	"strings"

	"baleen/pkg/weburl"
)

const (
	maxURLLength      = 2048
	maxSegments       = 32
	maxSegmentRepeats = 4
	// A path may have 1,000 queries that only recombine known values, and 5 more for each that brings a new one.
	maxFacetVariants = 1000
	newValueCredit   = 5
	// A series, such as numbered list pages, may go on for 2,000 steps, and a calendar that repeats itself for 100.
	maxSeriesCost = 2000
	calendarStep  = 20
)

// EchoCost is what a page adds to its series by having the same bytes as the page that linked to it. A server
// that answers every path with one page turns its relative links into a tree; the second such page ends that.
const EchoCost = maxSeriesCost/2 + 1

// RuleSignOut is the trap of a link that would end a run's login, and so cost it every later page.
const RuleSignOut = "sign-out"

// Traps recognizes URL spaces that have no end, and links that end a login. It holds the counts of one run.
type Traps struct {
	date, calendar, signOut *regexp.Regexp
	facets                  map[string]int
	// digests holds the query values and the page texts seen so far.
	digests map[uint64]struct{}
	seed    maphash.Seed
}

// NewTraps returns the trap limits of a run.
func NewTraps() *Traps {
	return &Traps{
		date:     regexp.MustCompile(`\b(19|2\d)\d\d[-/](0?[1-9]|1[0-2])\b`),
		calendar: regexp.MustCompile(`(?i)\bcal(endar)?\b|[?&](year|month|week|day|date)=`),
		signOut:  regexp.MustCompile(`(?i)[/?&=:](user|do)?[-_]?(log|sign)[-_]?(out|off)(\.[a-z]+)?([/?&=;]|$)`),
		facets:   map[string]int{}, digests: map[uint64]struct{}{}, seed: maphash.MakeSeed(),
	}
}

// SignsOut says whether a whole segment, parameter or value of u is a usual name for signing out.
func (t *Traps) SignsOut(u weburl.URL) bool { return t.signOut.MatchString(u.RequestURI() + u.Route()) }

// Repeats notes a page of a calendar or a search, and says whether an earlier one had the same text but for
// its numbers. That tells empty months from dated articles.
func (t *Traps) Repeats(address string, markdown []byte) bool {
	if uri := afterHost(address); !hasFacets(uri) && !t.isDated(uri) {
		return false
	}
	return t.seenBefore(strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, string(markdown)))
}

// isDated says whether a URI has a date or names a calendar. Cheap tests spare most URIs the slow expressions.
func (t *Traps) isDated(uri string) bool {
	return strings.ContainsAny(uri, "12") && t.date.MatchString(uri) ||
		(strings.Contains(uri, "=") || strings.Contains(strings.ToLower(uri), "cal")) && t.calendar.MatchString(uri)
}

// seenBefore records a text, and reports whether it was recorded already.
func (t *Traps) seenBefore(text string) bool {
	digest := maphash.String(t.seed, text)
	_, found := t.digests[digest]
	t.digests[digest] = struct{}{}
	return found
}

// Step returns what following a link adds to the cost of a series: a chain of links between URLs that
// differ only in their numbers, or that are all pages of a calendar. Dated posts with names are no series.
func (t *Traps) Step(from, to string, fromRepeat bool) int {
	sameShape := equalButForDigits(from, to)
	both := func(re *regexp.Regexp) bool { return re.MatchString(afterHost(from)) && re.MatchString(afterHost(to)) }
	inCalendar := sameShape && both(t.date) || (sameShape || hasDigit(from) && hasDigit(to)) && both(t.calendar)
	switch {
	case inCalendar && fromRepeat:
		return calendarStep
	case inCalendar, sameShape:
		return 1
	default:
		return 0
	}
}

func hasDigit(address string) bool { return strings.ContainsAny(afterHost(address), "0123456789") }

func afterHost(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return rest[max(0, strings.IndexByte(rest, '/')):]
}

func equalButForDigits(a, b string) bool {
	for {
		a, b = strings.TrimLeft(a, "-0123456789"), strings.TrimLeft(b, "-0123456789")
		if a == "" || b == "" || a[0] != b[0] {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

// Check counts a new link and names the limit that it passes, if any.
func (t *Traps) Check(u weburl.URL, seriesCost int, fromRepeat bool) (rule string) {
	segments := strings.Split(u.Path(), "/")
	switch {
	case len(u.String()) > maxURLLength:
		return "url-length"
	case len(segments) > maxSegments:
		return "path-depth"
	case repeats(segments):
		return "repeated-segment"
	case seriesCost > maxSeriesCost:
		return "endless-series"
	case !hasFacets(u.Query()):
		return ""
	}
	hasRoom := t.countVariant(u, fromRepeat)
	if hasRoom {
		return ""
	}
	return "query-variants"
}

func hasFacets(query string) bool { return strings.Count(query, "&") >= 2 }

// countVariant counts a query against its path, and says whether there was room. Search filters recombine a few
// values and use the room up; article ids are new values and add to it. A path that has run out stays so.
func (t *Traps) countVariant(u weburl.URL, fromRepeat bool) bool {
	key := u.Origin() + u.Path() + "?" + parameterNames(u.Query())
	if t.facets[key] >= maxFacetVariants {
		return false
	}
	newValue := false
	for parameter := range strings.SplitSeq(u.Query(), "&") {
		seen := t.seenBefore(key + parameter)
		newValue = newValue || !seen
	}
	if newValue && !fromRepeat {
		t.facets[key] -= newValueCredit
	} else {
		t.facets[key]++
	}
	return true
}

func parameterNames(query string) string {
	var names strings.Builder
	for parameter := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		names.WriteString(name + "&")
	}
	return names.String()
}

func repeats(segments []string) bool {
	for i, segment := range segments {
		n := 0
		for _, later := range segments[i:] {
			if later == segment {
				n++
			}
		}
		if n > maxSegmentRepeats {
			return true
		}
	}
	return false
}

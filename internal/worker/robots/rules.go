package robots

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxWork bounds the bytes that wildcards may search for one URL. Five thousand wildcard rules
// against a path of 400 bytes stay within it.
const maxWork = 2 << 20

// Rules is what one robots.txt asks of us. It is safe for concurrent use.
type Rules struct {
	// CrawlDelay is the wait asked for between requests, a day at most, or 0.
	CrawlDelay time.Duration
	// Sitemaps are the file's Sitemap lines as written: remote text, and not yet checked to be URLs.
	Sitemaps []string

	// source has a line for each rule: "a" for allow or "d" for disallow, then the pattern as written.
	source string
	// encoded and decoded are the rules in the two forms that Allows compares.
	encoded, decoded []rule
	// formsDiffer says that encoded and decoded differ.
	formsDiffer bool
}

type rule struct {
	pattern string
	allow   bool
}

func compile(source string, delay time.Duration, sitemaps []string) *Rules {
	r := &Rules{CrawlDelay: delay, Sitemaps: sitemaps, source: source}
	r.encoded = rulesOf(source, encodePattern)
	r.decoded = rulesOf(source, decodePattern)
	r.formsDiffer = !slices.Equal(r.encoded, r.decoded)
	if !r.formsDiffer {
		r.decoded = r.encoded
	}
	return r
}

// rulesOf puts the rules in order of precedence: the longest first, and allow before disallow.
func rulesOf(source string, normalize func(string) string) []rule {
	var rules []rule
	for line := range strings.Lines(source) {
		rules = append(rules, rule{normalize(strings.TrimSuffix(line[1:], "\n")), line[0] == 'a'})
	}
	rank := func(r rule) int {
		if r.allow {
			return 2*len(r.pattern) + 1
		}
		return 2 * len(r.pattern)
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(rank(b), rank(a)) })
	return rules
}

// Allows reports whether we may request a serialized path and query. A nil Rules allows everything.
//
// The RFC compares "/%7Ea" and "/~a" as equal, while its reference parser does not, and site owners
// test with either. So a URL must be allowed both ways. One whose wildcards take too long is not allowed.
func (r *Rules) Allows(pathAndQuery string) bool {
	if r == nil || pathAndQuery == "/robots.txt" {
		return true
	}
	path := cmp.Or(pathAndQuery, "/")
	if !allows(r.encoded, upperEscapes(path)) {
		return false
	}
	decoded := decode(path, "*$")
	return !r.formsDiffer && decoded == path || allows(r.decoded, decoded)
}

func allows(rules []rule, path string) bool {
	work := 0
	for _, rule := range rules {
		if matches(rule.pattern, path, &work) {
			return rule.allow
		}
		if work > maxWork {
			return false
		}
	}
	return true
}

// matches never backtracks: the earliest place for each piece between wildcards leaves the most for the rest.
func matches(pattern, path string, work *int) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, wild := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, piece)
	if !ok || !wild {
		return ok && (!anchored || path == "")
	}
	*work += len(path)
	for wild && ok {
		piece, pattern, wild = strings.Cut(pattern, "*")
		if !wild && anchored {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
	}
	return ok
}

// rulesJSON is the JSON form. Remote text goes as base64, which grows by a third where escapes could grow sixfold.
type rulesJSON struct {
	Rules      []byte        `json:"rules,omitempty"`
	Sitemaps   []byte        `json:"sitemaps,omitempty"`
	CrawlDelay time.Duration `json:"crawlDelay,omitempty"`
}

// MarshalJSON writes less than 700 KiB for any result of Parse.
func (r *Rules) MarshalJSON() ([]byte, error) {
	return json.Marshal(rulesJSON{[]byte(r.source), []byte(strings.Join(r.Sitemaps, "\n")), r.CrawlDelay})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *Rules) UnmarshalJSON(data []byte) error {
	var s rulesJSON
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("decoding robots.txt rules: %w", err)
	}
	var sitemaps []string
	if len(s.Sitemaps) > 0 {
		sitemaps = strings.Split(string(s.Sitemaps), "\n")
	}
	*r = *compile(string(s.Rules), s.CrawlDelay, sitemaps)
	return nil
}

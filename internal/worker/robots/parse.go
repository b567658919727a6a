// Package robots reads robots.txt by RFC 9309 (https://www.rfc-editor.org/rfc/rfc9309). It does no I/O.
package robots

import (
	"strconv"
	"strings"
	"time"
)

// MaxBytes is how much of a robots.txt is read. A line that this limit cuts is dropped.
const MaxBytes = 500 << 10

const maxCrawlDelay = 24 * time.Hour

// ProductToken returns the name that a User-Agent goes by in robots.txt: "Baleen" for "Baleen/1.2"
// and for "Mozilla/5.0 (compatible; Baleen/1.2)".
func ProductToken(userAgent string) string {
	if _, name, ok := strings.Cut(userAgent, "compatible;"); ok && strings.HasPrefix(userAgent, "Mozilla/") {
		userAgent = name
	}
	return leadingToken(strings.TrimSpace(userAgent))
}

func leadingToken(s string) string {
	rest := strings.TrimLeftFunc(s, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_'
	})
	return s[:len(s)-len(rest)]
}

// agentRules gathers all the groups that name one user agent.
type agentRules struct {
	named bool
	// Whether the current group's rules, and its next Crawl-delay, are meant for this agent.
	takesRules, takesDelay bool
	source                 strings.Builder
	delay                  time.Duration
}

// Parse returns the rules for a product token: those of the groups that name it or, if none does,
// those for "*". Lines that it does not understand are skipped.
func Parse(body []byte, productToken string) *Rules {
	var us, anyone agentRules
	var sitemaps []string
	var sawRule, sawDelay bool
	both := [...]*agentRules{&us, &anyone}
	for line := range strings.FieldsFuncSeq(wholeLines(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitRecord(line); key {
		case "user-agent", "useragent", "user agent":
			// A Crawl-delay may not end a group (section 2.2.4), yet it is meant only for the agents above it.
			for _, a := range both {
				a.takesRules = a.takesRules && !sawRule
				a.takesDelay = a.takesDelay && !sawRule && !sawDelay
			}
			sawRule, sawDelay = false, false
			if value == "*" || strings.HasPrefix(value, "* ") {
				anyone.takesRules, anyone.takesDelay = true, true
			} else if productToken != "" && strings.EqualFold(leadingToken(value), productToken) {
				us.named, us.takesRules, us.takesDelay = true, true, true
			}
		case "allow", "disallow", "dissallow", "disalow":
			sawRule = true
			for _, a := range both {
				if a.takesRules && value != "" {
					a.source.WriteString(key[:1] + value + "\n")
				}
			}
		case "crawl-delay":
			sawDelay = true
			for _, a := range both {
				if a.takesDelay {
					a.delay = max(a.delay, parseDelay(value))
				}
			}
		case "sitemap", "site-map":
			if value != "" {
				sitemaps = append(sitemaps, strings.Clone(value))
			}
		}
	}
	chosen := &anyone
	if us.named {
		chosen = &us
	}
	return compile(chosen.source.String(), chosen.delay, sitemaps)
}

// wholeLines returns the text within MaxBytes, less a byte-order mark or what is left of one.
func wholeLines(body []byte) string {
	text := string(body[:min(len(body), MaxBytes)])
	if len(text) == MaxBytes {
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	for _, bom := range [...]string{"\xef\xbb\xbf", "\xef\xbb", "\xef"} {
		if rest, ok := strings.CutPrefix(text, bom); ok {
			return rest
		}
	}
	return text
}

func splitRecord(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, ok := strings.Cut(line, ":")
	if !ok {
		words := strings.Fields(line) // two words are a record with a forgotten colon
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

func parseDelay(value string) time.Duration {
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
	}
	return 0
}

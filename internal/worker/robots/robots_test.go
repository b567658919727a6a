package robots

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestVerdicts(t *testing.T) {
	const all = "User-agent: *\n"
	for name, c := range map[string]struct{ file, allowed, disallowed string }{
		"a byte-order mark, and another bot's ban": {
			"\ufeff" + all + "Disallow: /p\n\nUser-agent: Other\nDisallow: /", "/ /a", "/p /p/q",
		},
		"our groups merge and replace the star": {all + "Disallow: /\nUser-agent: x\nUser-agent: BALEEN/2\nDisallow: /a\nUser-agent: baleen\nDisallow: /b", "/c", "/a /b"},
		"an empty group of ours allows all":     {all + "Disallow: /\nUser-agent: Baleen\nDisallow:\nUser-agent: x\nDisallow: /", "/a", ""},
		"a longer name is another bot":          {"User-agent: BaleenBot\nDisallow: /", "/a", ""},
		"other records do not end a group":      {"User-agent: Baleen\nSitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/b", "/a"},
		"rules outside a group":                 {"Disallow: /\n", "/a", ""},
		"longest wins, and allow wins a tie":    {all + "Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c\nDisallow: /t\nAllow: /t", "/a/b /t /A", "/a /a/b/c"},
		"wildcards and anchors": {
			all + "Disallow: /*.pdf$\nDisallow: /*?*s=\nDisallow: /e$", "/a.pdf?x /s= /ef",
			"/a.pdf.pdf /?a&s=1 /e",
		},
		"line ends, comments and slips": {"user agent : * # all\rDisallow /a\r\nDissallow:/b#c", "/c", "/a /b"},
		"escapes":                       {all + "Disallow: /é\nDisallow: /%7ea\nDisallow: /~b\nDisallow: /x%2Fy\nDisallow: /s%2A", "/x/y /st", "/%C3%A9 /%c3%a9 /~a /%7Eb /x%2fy /s*"},
		"robots.txt itself":             {all + "Disallow: /", "/robots.txt", "/"},
		"a line that the limit cuts": {
			all + "Disallow: /\n#" + strings.Repeat("x", MaxBytes-len(all)-23) + "\nAllow: /public", "",
			"/private /public",
		},
	} {
		rules := Parse([]byte(c.file), "Baleen")
		for want, paths := range map[bool]string{true: c.allowed, false: c.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Allows(path) != want {
					t.Errorf("%s: Allows(%s) is not %v", name, path, want)
				}
			}
		}
	}
	if !(*Rules)(nil).Allows("/") {
		t.Error("no rules must allow everything")
	}
}

func TestCrawlDelayIsOursAloneAndSitemapsAreEveryones(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"2": 2 * time.Second, "0.5": time.Second / 2, "-1": 0, "NaN": 0, "x": 0, "1e30": maxCrawlDelay,
	} {
		rules := Parse(
			[]byte("Sitemap: http://h/a\nUser-agent: *\nCrawl-delay: "+value+"\nUser-agent: x\nCrawl-delay: 99\nsitemap:/b"),
			"Baleen",
		)
		if rules.CrawlDelay != want || !slices.Equal(rules.Sitemaps, []string{"http://h/a", "/b"}) {
			t.Errorf("%s: got %+v", value, rules)
		}
	}
}

func TestProductToken(t *testing.T) {
	for agent, want := range map[string]string{
		"Baleen/1.2": "Baleen", " my-bot2 (+https://h)": "my-bot2", "Mozilla/5.0 (compatible; Acme/1)": "Acme",
		"": "",
	} {
		if got := ProductToken(agent); got != want {
			t.Errorf("%q: got %q", agent, got)
		}
	}
}

func TestRulesSurviveJSONWithinOneMessage(t *testing.T) {
	for _, line := range []string{
		"Allow: /a\nCrawl-delay: 3\n", "Disallow: /" + strings.Repeat("&\xff", 999) + "\n",
		"Sitemap: " + strings.Repeat("<", 999) + "\n",
	} {
		rules := Parse([]byte("User-agent: *\n"+strings.Repeat(line, MaxBytes/len(line)+1)), "Baleen")
		data, err := json.Marshal(rules)
		var back *Rules
		if err != nil || len(data) > 700<<10 || json.Unmarshal(data, &back) != nil || !reflect.DeepEqual(rules, back) {
			t.Errorf("%.12q: %d bytes, %v", line, len(data), err)
		}
	}
}

func TestHostileWildcardsRunOutOfWork(t *testing.T) {
	rules := Parse([]byte("User-agent: *\n"+strings.Repeat("Disallow: /*a*a*a*ab\n", 20_000)), "Baleen")
	if !rules.Allows("/aaaa") || rules.Allows("/"+strings.Repeat("a", 8000)) {
		t.Error("want the short path judged and the long one refused")
	}
}

func TestMatchingEqualsARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	word := func(letters string) string {
		s := "/"
		for range random.IntN(7) {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	for range 5000 {
		pattern, path := word("ab*")+[]string{"", "$"}[random.IntN(2)], word("ab")
		if want := regexp.MustCompile(
			"^" + strings.ReplaceAll(pattern, "*", ".*"),
		).MatchString(
			path,
		); matches(
			pattern,
			path,
			new(0),
		) != want {
			t.Fatalf("%s on %s is not %v", pattern, path, want)
		}
	}
}

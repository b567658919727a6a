package robots

import (
	"encoding/json"
	"slices"
	"testing"
)

// FuzzParse asserts that the fleet's cached copy of any file answers as the file does.
func FuzzParse(f *testing.F) {
	f.Add([]byte("User-agent: *\nDisallow: /a*b$\nAllow: /%7Ea\nCrawl-delay: 1.5\nSitemap: /m.xml # c\n"), "/~a/b")
	f.Add([]byte("\ufeffuser-agent: Baleen/1\rdisallow /é%2\rcrawl-delay: 1e99\r"), "/%C3%A9%2?x")
	f.Fuzz(func(t *testing.T, body []byte, path string) {
		rules := Parse(body, "Baleen")
		if rules.CrawlDelay < 0 || rules.CrawlDelay > maxCrawlDelay {
			t.Errorf("the delay is %v", rules.CrawlDelay)
		}
		data, err := json.Marshal(rules)
		if err != nil {
			t.Fatal(err)
		}
		var cached Rules
		if err := json.Unmarshal(data, &cached); err != nil {
			t.Fatal(err)
		}
		if cached.Allows(path) != rules.Allows(path) || cached.CrawlDelay != rules.CrawlDelay ||
			!slices.Equal(cached.Sitemaps, rules.Sitemaps) {
			t.Errorf("%+v is cached as %+v", rules, cached)
		}
	})
}

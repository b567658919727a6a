package scope_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

func parse(t *testing.T, address string) weburl.URL {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestAnAreaHoldsWhatItsModeSays(t *testing.T) {
	for _, c := range []struct {
		mode    scope.Mode
		seed    string
		in, out string
	}{
		{scope.Origin, "https://a.example/docs/", "https://a.example/ https://A.example:443/blog", "http://a.example/ https://a.example:8443/ https://www.a.example/"},
		{scope.Path, "https://a.example/docs", "https://a.example/docs https://a.example/docs/x", "https://a.example/docs-old https://a.example/docs/../x https://b.example/docs/"},
		{scope.Path, "https://a.example/docs/start.html", "https://a.example/docs/next.html", "https://a.example/start.html"},
		{scope.Path, "https://a.example/v/3.11", "https://a.example/v/3.11/x", "https://a.example/v/3.12/x"},
		{scope.Path, "https://a.example/v/2.x", "https://a.example/v/2.x/x", "https://a.example/v/1.x/x"},
		{scope.Domain, "https://docs.shop.co.uk/", "http://shop.co.uk/ https://a.b.shop.co.uk./", "https://myshop.co.uk/ https://co.uk/ https://shop.co.uk:8443/"},
		{scope.Domain, "https://ann.github.io/", "https://www.ann.github.io/", "https://bob.github.io/ https://github.io/"},
		{scope.Domain, "http://10.0.0.1:8080/", "http://10.0.0.1:8080/x", "http://110.0.0.1:8080/ http://10.1.0.1:8080/ http://10.0.0.1:808/"},
	} {
		area := scope.Around(parse(t, c.seed), c.mode)
		for want, addresses := range map[bool]string{true: c.in, false: c.out} {
			for address := range strings.FieldsSeq(addresses) {
				if area.Contains(parse(t, address)) != want {
					t.Errorf("%s scope of %s holds %s: want %v", c.mode, c.seed, address, want)
				}
			}
		}
	}
}

func TestASeedMayMoveOnlyWithinItsSite(t *testing.T) {
	for to, want := range map[string]bool{
		"https://example.com/": true, "http://www.example.com/en/": true, "https://docs.example.com/": true,
		"http://example.com:8080/": false, "http://example.org/": false, "http://example.com.other.net/": false,
	} {
		if scope.SameSite(parse(t, "http://example.com/"), parse(t, to)) != want {
			t.Errorf("%s: want %v", to, want)
		}
	}
}

func TestCanonicalDropsOnlyWhatNamesNoOtherPage(t *testing.T) {
	for written, want := range map[string]string{
		"/a#top":                     "/a",
		"/a?":                        "/a",
		"/a?UTM_Source=x&gclid=1":    "/a",
		"/a?page=2&utm_medium=x&b=1": "/a?page=2&b=1",
		"/a?PHPSESSID=1&&q":          "/a?q",
		"/%7euser/%41%2f%c3%a9":      "/~user/A%2F%C3%A9",
		"/100%/%zz/%4":               "/100%/%zz/%4",
		"/A/?b=2&a=1&ref=x":          "/A/?b=2&a=1&ref=x",
	} {
		if got := scope.Canonical("https://a.example" + written); got != "https://a.example"+want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestACampaignTagNeverChangesTheCanonicalURL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		address := "https://a.example/" + rapid.StringMatching(`[a-c/%27Ff]{0,10}\?[a-c=&%27Ff]{0,10}`).Draw(t, "address")
		if plain, tagged := scope.Canonical(address), scope.Canonical(address+"&utm_id=1#x"); plain != tagged {
			t.Fatalf("%s and %s", plain, tagged)
		}
	})
}

func TestFiltersMatchPathAndQueryInBothSpellingsAndExcludeWins(t *testing.T) {
	filter, err := scope.NewFilter([]string{"^/kb/", "/guía/", "example"}, []string{`print=1`, "%20old"}, false)
	if err != nil {
		t.Fatal(err)
	}
	for uri, want := range map[string]bool{
		"/kb/a": true, "/gu%C3%ADa/a": true, "/x?see=example": true, "/x": false, "/x/kb/": false,
		"/kb/a?print=1": false, "/kb/a old": false,
	} {
		if filter.Allows(parse(t, "https://a.example"+uri)) != want {
			t.Errorf("%s: want %v", uri, want)
		}
	}
	_, err = scope.NewFilter(nil, []string{"*.pdf"}, false)
	if err == nil ||
		!strings.Contains(err.Error(), "exclude takes a regular expression") {
		t.Errorf("a glob gave %v", err)
	}
}

func TestEndlessChainsAreCutAndLongRealOnesAreNot(t *testing.T) {
	const enough = 3000
	for _, c := range []struct {
		link    func(n int) string
		fetched int
		rule    string
	}{
		{func(n int) string { return "/" + strings.Repeat("more/", n) }, 4, "repeated-segment"},
		{func(n int) string { return "/" + strings.Repeat("x", 100*n) }, 20, "url-length"},
		{func(n int) (path string) {
			for i := range n {
				path += fmt.Sprint("/d", i)
			}
			return path + "/"
		}, 30, "path-depth"},
		{func(n int) string { return fmt.Sprintf("/events/%d/%02d", 2000+n/12, 1+n%12) }, 100, "endless-series"},
		{func(n int) string { return fmt.Sprintf("/calendar/%d/%v", 2000+n/12, time.Month(1+n%12)) }, 100, "endless-series"},
		{func(n int) string { return fmt.Sprint("/list?page=", n) }, 2000, "endless-series"},
		{func(n int) string { return fmt.Sprintf("/shop?a=%c&b=%c&c=1", 'a'+n%26, 'a'+n/26%26) }, 1000, "query-variants"},
		{func(n int) string { return fmt.Sprintf("/chapter-%c%c", 'a'+n%26, 'a'+n/26%26) }, enough, ""},
		{func(n int) string {
			return fmt.Sprintf("/blog/%d/%02d/post-%c%c", 2000+n/200, 1+n%12, 'a'+n%26, 'a'+n/26%26)
		}, enough, ""},
	} {
		traps, cost, fetched, rule := scope.NewTraps(), 0, 0, ""
		for ; fetched < enough; fetched++ {
			from, to := "https://a.example"+c.link(fetched), "https://a.example"+c.link(fetched+1)
			cost += traps.Step(from, to, true)
			if rule = traps.Check(parse(t, to), cost, true); rule != "" {
				break
			}
		}
		if fetched != c.fetched || rule != c.rule {
			t.Errorf("%.40s: %q after %d links, want %q after %d", c.link(2), rule, fetched, c.rule, c.fetched)
		}
	}
}

// word spells a number in letters.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n))
}

func TestPagesWithSomethingNewToSayAreNoTrap(t *testing.T) {
	const enough = 1500
	dated := func(n int) string { return time.Unix(0, 0).UTC().AddDate(0, 0, n).Format("/log/2006-01-02") }
	article := func(n int) string { return "/index.php?option=content&view=article&id=" + word(n) }
	empty := func(n int) string { return fmt.Sprintf("Nothing on %d %v.", n, time.Month(1+n%12)) }
	for name, c := range map[string]struct {
		link, text func(n int) string
		fetched    int
	}{
		"dated articles":           {dated, word, enough},
		"empty days":               {dated, empty, 111},
		"articles of one script":   {article, word, enough},
		"a new token in each link": {article, empty, 1072},
		"filters":                  {func(n int) string { return fmt.Sprintf("/shop?a=%d&b=%d&c=%d", n%12, n/12%12, n/144) }, word, 1180},
	} {
		traps, cost, fetched := scope.NewTraps(), 0, 0
		for ; fetched < enough; fetched++ {
			from, to := "https://a.example"+c.link(fetched), "https://a.example"+c.link(fetched+1)
			repeats := traps.Repeats(from, []byte(c.text(fetched)))
			if cost += traps.Step(from, to, repeats); traps.Check(parse(t, to), cost, repeats) != "" {
				break
			}
		}
		if fetched != c.fetched {
			t.Errorf("%s: %d links, want %d", name, fetched, c.fetched)
		}
	}
}

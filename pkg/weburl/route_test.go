package weburl

import "testing"

func TestOnlyARouteOutlastsWithoutAnchor(t *testing.T) {
	for fragment, want := range map[string]string{
		"": "", "#": "", "#install": "", "#tag/pets": "", "#/": "", "#!": "", "#!/": "", "#/#top": "",
		"#/guide": "#/guide", "#!guide": "#!guide", "#/item?id=5": "#/item?id=5", "#/guide#install": "#/guide",
		"#/guide:~:text=word": "#/guide",
	} {
		u, err := Parse("https://example.com/a?b" + fragment)
		if got := u.WithoutAnchor().String(); err != nil || got != "https://example.com/a?b"+want {
			t.Errorf("%q gives %q and %v, want %q", fragment, got, err, want)
		}
	}
}

package extract_test

import (
	"testing"

	"baleen/pkg/extract"
)

func TestABoxWithAriaHiddenIsShownOnlyIfThePageHasNoOtherContent(t *testing.T) {
	box := `<div aria-hidden=true>` + paragraphs(4) + `</div>`
	for name, c := range map[string]struct {
		html  string
		shown bool
	}{
		"alone":             {site(box, "1"), true},
		"under its title":   {site(`<h1>Field notes</h1>`+box, "1"), true},
		"beside an article": {site(`<h1>Field notes</h1><p>`+numbered("The tide turned at %d. ", 20)+box, "1"), false},
		"off the screen":    {site(`<h1>Field notes</h1><div style="display:none">`+box+`</div>`, "1"), false},
		"a dialog":          {site(`<h1>Field notes</h1><div role=dialog aria-hidden=true>`+paragraphs(4)+`</div>`, "1"), false},
	} {
		doc := must(t, page(htmlType, c.html), extract.Options{})
		if marker := markerOf(doc, "day 3"); (marker == "[visible]") != c.shown {
			t.Errorf("%s: the box is under %s", name, marker)
		}
	}
}

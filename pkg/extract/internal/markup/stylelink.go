package markup

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Style is a style element, or a link to a style sheet.
type Style struct{ CSS, Href, Media string }

// LinkedStyle returns the sheet that a link element applies, given its attributes.
// See https://html.spec.whatwg.org/#link-type-stylesheet.
func LinkedStyle(attributes []html.Attribute) (Style, bool) {
	get := (&tag{attrs: attributes}).get
	rel := strings.Fields(strings.ToLower(get("rel")))
	style := Style{Href: strings.TrimSpace(get("href")), Media: get("media")}
	applies := slices.Contains(rel, "stylesheet") && !slices.Contains(rel, "alternate")
	// A page loads a sheet without waiting for it by switching it on afterwards.
	if onload := get("onload"); strings.Contains(onload, "media") {
		style.Media = ""
	} else if strings.Contains(onload, "stylesheet") && get("as") == "style" {
		applies = true
	}
	disabled := slices.ContainsFunc(attributes, func(a html.Attribute) bool { return a.Key == "disabled" })
	kind, _, _ := strings.Cut(get("type"), ";")
	return style, applies && !disabled && style.Href != "" && isCSS(strings.TrimSpace(kind))
}

func isCSS(kind string) bool { return kind == "" || strings.EqualFold(kind, "text/css") }

// addStyle adds a sheet to the page. Of those that have a title, only the first title's apply.
func (p *prepass) addStyle(style Style, title string) {
	p.styleTitle = cmp.Or(p.styleTitle, title)
	if title == "" || title == p.styleTitle {
		p.page.Styles = append(p.page.Styles, style)
	}
}

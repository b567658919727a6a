package markup

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxMetaNames is several times what a news site's page has.
const maxMetaNames = 256

// describe notes what a meta or link tag says of the page.
func (p *Page) describe(t *tag) {
	switch {
	case t.atom == atom.Link && strings.EqualFold(strings.TrimSpace(t.get("rel")), "canonical"):
		p.Canonical = cmp.Or(p.Canonical, strings.TrimSpace(t.get("href")))
	case t.atom == atom.Meta && len(p.Meta) < maxMetaNames:
		if p.Meta == nil {
			p.Meta = map[string]string{}
		}
		name := strings.ToLower(cmp.Or(t.get("property"), t.get("name"), t.get("itemprop"), t.get("http-equiv")))
		p.Meta[name] = cmp.Or(p.Meta[name], t.get("content"))
	}
}

package markup

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
)

// rawText takes an element whose content is not markup. Whether the parser agrees on that depends
// on the tree, so what it gets never holds a "<".
func (p *prepass) rawText(t *tag, closed, isForeign bool) {
	body := ""
	switch rest := p.src[p.pos:]; {
	case closed:
	case isForeign:
		body = rest[:foreignTextLen(rest)]
	default:
		body = rest[:rawTextLen(rest, t.atom)]
	}
	p.pos += len(body)
	name, kept := t.name, ""
	switch t.atom {
	case atom.Title, atom.Textarea:
		kept = strings.ReplaceAll(body, "<", "&lt;")
	case atom.Xmp, atom.Plaintext:
		kept = html.EscapeString(body)
		if !isForeign {
			name = "pre"
		}
	case atom.Script:
		kept = p.script(t, body)
	case atom.Style:
		p.style(t, body, p.opts.XHTML || isForeign)
	case atom.Noscript:
		p.page.NoscriptBytes += len(body)
		p.sec.Lines(sectext.Noscript, html.UnescapeString(body))
	default:
		p.sec.Lines(sectext.Frame, html.UnescapeString(body))
	}
	if closed {
		t = &tag{raw: "<>"}
	}
	p.out = append(appendTag(p.out, name, t), kept...)
	if closed || name != t.name { // Otherwise the source's own end tag comes next.
		p.out = appendEndTag(p.out, name)
	}
}

// script returns what stays in the tree, which only a formula needs.
func (p *prepass) script(t *tag, body string) string {
	p.sec.Lines(sectext.Script, body)
	switch kind := strings.ToLower(t.get("type")); {
	case strings.HasPrefix(kind, "math/tex"):
		return html.EscapeString(body)
	case kind == "" || kind == "module" || strings.Contains(kind, "script"):
		if src := t.get("src"); src != "" {
			body = src
		}
		p.page.Scripts = append(p.page.Scripts, body)
	}
	return ""
}

func (p *prepass) style(t *tag, body string, isXML bool) {
	p.sec.Lines(sectext.Style, body)
	if kind := t.get("type"); p.templates > 0 || kind != "" && !strings.EqualFold(kind, "text/css") {
		return
	}
	if isXML {
		body = html.UnescapeString(strings.Replace(strings.Replace(body, "<![CDATA[", "", 1), "]]>", "", 1))
	}
	p.page.Styles = append(p.page.Styles, Style{CSS: body, Media: t.get("media")})
}

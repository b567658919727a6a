package markup

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
)

func hasRawText(name atom.Atom) bool {
	switch name {
	case atom.Script, atom.Style, atom.Iframe, atom.Noembed, atom.Noframes, atom.Title, atom.Textarea,
		atom.Xmp, atom.Plaintext:
		return true
	default:
		return false
	}
}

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
		kept = p.style(t, body, p.opts.XHTML || isForeign)
	case atom.Noscript:
		p.page.NoscriptBytes += len(body)
		p.sec.Lines(sectext.Noscript, html.UnescapeString(body))
		p.addInnerLinks(body)
	default:
		p.addInnerLinks(t.get("srcdoc"))
		p.sec.Lines(sectext.Frame, html.UnescapeString(body))
	}
	if kept == "" && name == t.name {
		p.subtrees.startRawText(t)
	} else {
		p.subtrees.giveUp()
	}
	if closed {
		t = &tag{raw: "<>"}
	}
	p.out = append(appendTag(p.out, name, t), kept...)
	if closed || name != t.name { // Otherwise the source's own end tag comes next.
		p.out = appendEndTag(p.out, name)
	}
}

// addInnerLinks records the hyperlinks in markup that the tree does not get.
func (p *prepass) addInnerLinks(markup string) {
	if p.templates > 0 || !text.ContainsAny(markup, "href", "HREF") {
		return
	}
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		href := strings.TrimSpace(Attr(&html.Node{Attr: token.Attr}, "href"))
		if token.DataAtom == atom.A && href != "" && href[0] != '#' {
			p.page.InnerLinks = append(p.page.InnerLinks, href)
		}
	}
}

// script returns what stays in the tree, which only a formula needs.
func (p *prepass) script(t *tag, body string) string {
	p.sec.Lines(sectext.Script, body)
	switch kind := strings.ToLower(t.get("type")); {
	case strings.HasPrefix(kind, "math/tex"):
		return html.EscapeString(body)
	case strings.Contains(kind, "json"):
		p.page.Data = append(p.page.Data, body)
	case slices.ContainsFunc(t.attrs, func(a html.Attribute) bool { return a.Key == "nomodule" }):
		// Only old browsers run it.
	case kind == "" || kind == "module" || strings.Contains(kind, "script"):
		if src := t.get("src"); src != "" {
			body = src
		}
		p.page.Scripts = append(p.page.Scripts, body)
	}
	return ""
}

// style returns what stays in the tree, which only a shadow root needs.
func (p *prepass) style(t *tag, body string, isXML bool) string {
	p.sec.Lines(sectext.Style, body)
	if p.templates > 0 && !p.page.Shadowed || !isCSS(t.get("type")) {
		return ""
	}
	if isXML {
		body = html.UnescapeString(strings.Replace(strings.Replace(body, "<![CDATA[", "", 1), "]]>", "", 1))
	}
	style := Style{CSS: body, Media: t.get("media")}
	if p.templates > 0 {
		p.page.TemplateStyles = append(p.page.TemplateStyles, style)
		return strconv.Itoa(len(p.page.TemplateStyles))
	}
	p.addStyle(style, t.get("title"))
	return ""
}

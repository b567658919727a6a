package markup

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/reason"
)

// maxRootTags is how many html and body tags the parser merges unchecked, at a quadratic cost.
const maxRootTags = 16

// prepass copies src to out, leaving only plain text and plain tags.
type prepass struct {
	src      string
	pos      int
	opts     Options
	sec      *sectext.Builder
	page     *Page
	out      []byte
	known    *tagTable
	subtrees *subtreeBuilder

	limit     treeLimit
	foreign   foreign
	stray     strayTags
	templates int
	rootTags  int
	// lateAttributes are those of the html and body tags past maxRootTags.
	lateAttributes map[string]bool
	frameset       bool
	// hasCode says that an element has begun in which white space counts.
	hasCode bool
	// xml says that the page is well-formed XHTML.
	xml        bool
	styleTitle string
	err        error
}

func (p *prepass) run() error {
	var t tag
	for p.pos < len(p.src) {
		rest := p.src[p.pos:]
		switch {
		case rest[0] != '<':
			n := strings.IndexByte(rest, '<')
			if n < 0 {
				n = len(rest)
			}
			p.text(rest[:n])
		case len(rest) > 1 && text.IsLetter(rest[1]), len(rest) > 2 && rest[1] == '/' && text.IsLetter(rest[2]):
			p.tag(rest, &t)
		case len(rest) > 1 && (rest[1] == '!' || rest[1] == '?' || rest[1] == '/'):
			p.declaration(rest)
		default:
			p.subtrees.giveUp()
			p.out = append(p.out, "&lt;"...)
			p.pos++
		}
		if p.err != nil {
			return p.err
		}
		if len(p.foreign) > maxOpenElements {
			return reason.New(reason.ContentTooLarge, "max-depth")
		}
		if len(t.attrs) > maxAttributes || len(p.lateAttributes) > maxAttributes {
			return reason.New(reason.ContentTooLarge, "max-attributes")
		}
		if p.limit.exceeds(p.opts.MaxNodes) {
			return reason.New(reason.ContentTooLarge, "max-nodes")
		}
	}
	return nil
}

func (p *prepass) text(s string) {
	if p.frameset { // The parser drops all text after a frameset.
		p.sec.Lines(sectext.Unparsed, html.UnescapeString(s))
	}
	p.limit.nodes++
	p.pos += len(s)
	if !p.hasCode {
		s = withoutIndents(s)
	}
	p.out = append(p.out, s...)
	p.subtrees.text(s)
}

// withoutIndents cuts the white space at each end of s down to one character.
func withoutIndents(s string) string {
	s = s[max(skipSpace(s, 0)-1, 0):]
	for len(s) > 1 && text.IsSpace(s[len(s)-1]) && text.IsSpace(s[len(s)-2]) {
		s = s[:len(s)-1]
	}
	return s
}

// declaration takes a comment, a doctype or a CDATA section.
func (p *prepass) declaration(s string) {
	var body, rest string
	switch {
	case strings.HasPrefix(s, "<!--"):
		body, rest = cutComment(s[4:])
		p.comment(sectext.Comment, body)
	case strings.HasPrefix(s, "<![CDATA[") && (p.opts.XHTML || p.foreign.active()):
		body, rest, _ = strings.Cut(s[len("<![CDATA["):], "]]>")
		p.subtrees.giveUp()
		p.out = append(p.out, html.EscapeString(body)...)
	case s[1] == '?' && p.opts.XHTML:
		body, rest, _ = strings.Cut(s[2:], "?>")
		p.comment(sectext.Unparsed, body)
	default:
		body, rest, _ = strings.Cut(s[2:], ">")
		if s[1] == '!' && len(body) >= 7 && strings.EqualFold(body[:7], "doctype") {
			p.sec.Lines(sectext.Doctype, body[7:])
			p.subtrees.giveUp()
			p.out = append(append(append(p.out, "<!"...), body...), '>')
		} else {
			p.comment(sectext.Unparsed, body)
		}
	}
	p.limit.nodes++
	p.pos = len(p.src) - len(rest)
}

// comment leaves an empty comment behind, except for those that delimit React's streamed segments.
func (p *prepass) comment(m sectext.Marker, body string) {
	switch body {
	case "$", "$?", "$!", "/$":
	default:
		p.sec.Lines(m, html.UnescapeString(body))
		body = ""
	}
	p.out = append(append(append(p.out, "<!--"...), body...), "-->"...)
	p.subtrees.comment(body)
}

// tag takes the tag that s starts with. One that is new is read into fresh.
func (p *prepass) tag(s string, fresh *tag) {
	isEnd := s[1] == '/'
	t, isNew := p.known.read(s, fresh)
	switch {
	case t.raw == "":
		p.sec.Lines(sectext.Unparsed, html.UnescapeString(s))
		p.pos = len(p.src)
		return
	case isNew && !isEnd:
		p.recordAttributes(t)
	case isNew && len(t.attrs) > 0:
		p.sec.Lines(sectext.Unparsed, html.UnescapeString(t.raw))
	}
	p.pos += len(t.raw)
	if p.xml {
		t = prefixed(t)
	}
	if isEnd {
		p.endTag(t)
	} else {
		p.startTag(t)
	}
}

func (p *prepass) endTag(t *tag) {
	inForeign := p.foreign.active()
	wasForeign := p.foreign.end(t)
	p.stray.end(t, inForeign && !wasForeign)
	if !wasForeign && t.atom == atom.Template {
		p.templates = max(p.templates-1, 0)
	}
	p.limit.close(t.atom)
	offset := len(p.out)
	p.out = appendEndTag(p.out, t.name)
	if p.templates == 0 {
		p.subtrees.end(t, offset, len(p.out))
	}
}

// recordAttributes reads the source, and so also gets repeated attributes and those of ignored tags.
func (p *prepass) recordAttributes(t *tag) {
	for _, a := range t.attrs {
		if t.atom == atom.Meta && a.Key == "content" {
			p.sec.Lines(sectext.Meta, a.Val)
		} else {
			p.sec.Attribute(a.Val)
		}
	}
	if t.bare > 2 { // A sentence in angle brackets reads as a tag with many bare attributes.
		p.sec.Inline(sectext.Unparsed, html.UnescapeString(t.raw[1:len(t.raw)-1]))
		p.sec.EndLine()
	}
}

func (p *prepass) startTag(t *tag) {
	p.settleForeign(t)
	p.stray.start(t)
	p.limit.open(t)
	inParsersForeign := len(p.foreign) > 0 && !p.subtrees.inSVG()
	isForeign := p.foreign.start(t)
	closed := t.selfClosing && (p.opts.XHTML || isForeign)
	if hasRawText(t.atom) || t.atom == atom.Noscript && !p.opts.Noscript {
		p.rawText(t, closed, isForeign)
		return
	}
	switch t.atom {
	case atom.Html, atom.Body:
		p.rootTags++
		if p.rootTags > maxRootTags {
			added := p.addLateAttributes(t)
			if !added {
				return
			}
		}
	case atom.Base, atom.Meta, atom.Link:
		p.metadata(t)
	case atom.Template:
		p.page.Streamed = p.page.Streamed || strings.Contains(t.get("id"), ":")
		p.page.Shadowed = p.page.Shadowed || t.get("shadowrootmode") != ""
		if !closed && !isForeign {
			p.templates++
		}
	case atom.Pre, atom.Listing, atom.Code:
		p.hasCode = true
	case atom.Div:
		p.hasCode = p.hasCode || strings.HasPrefix(t.get("class"), "fragment")
	case atom.Frameset:
		p.frameset = true
	}
	offset := len(p.out)
	p.out = appendTag(p.out, t.name, t)
	p.subtrees.start(t, offset, len(p.out))
	if p.templates > 0 || inParsersForeign {
		p.subtrees.giveUp()
	}
	if closed && !isForeign && t.atom != atom.Br {
		p.limit.close(t.atom)
		p.out = appendEndTag(p.out, t.name)
	}
}

// addLateAttributes notes the attributes of an html or body tag past maxRootTags, and reports whether any is new.
func (p *prepass) addLateAttributes(t *tag) bool {
	if p.lateAttributes == nil {
		p.lateAttributes = map[string]bool{}
	}
	before := len(p.lateAttributes)
	for _, a := range t.attrs {
		p.lateAttributes[t.atom.String()+" "+a.Key] = true
	}
	return len(p.lateAttributes) > before
}

// metadata reads a tag that describes the page.
func (p *prepass) metadata(t *tag) {
	if p.templates == 0 {
		p.page.describe(t)
	}
	switch {
	case p.templates > 0:
	case t.atom == atom.Base:
		p.page.Base = cmp.Or(p.page.Base, t.get("href"))
	case t.atom == atom.Meta && strings.EqualFold(t.get("http-equiv"), "refresh"):
		p.page.Refresh = cmp.Or(p.page.Refresh, t.get("content"))
	case t.atom == atom.Meta && t.get("property") == "og:type":
		p.page.Type = t.get("content")
	case t.atom == atom.Meta && (t.get("name") == "description" || t.get("property") == "og:description"):
		p.page.Description = cmp.Or(p.page.Description, t.get("content"))
	case t.atom == atom.Link && !p.foreign.active():
		style, applies := LinkedStyle(t.attrs)
		if applies {
			p.addStyle(style, t.get("title"))
		}
	}
}

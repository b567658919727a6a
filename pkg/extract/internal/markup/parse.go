// Package markup parses HTML within limits.
//
// x/net/html has no node limit and cannot be cancelled, so a quick pass over the source comes first.
// It moves comments, scripts, styles and attribute values to the security text, bounds the tree that
// the rest can grow into, and leaves the parser a copy in which no construct can be read in two ways.
// That copy is also short: attributes.go and subtree.go keep from the parser what it need not decide.
package markup

import (
	"bytes"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/reason"
)

// Options say how to read a page.
type Options struct {
	// XHTML honours self-closing tags and CDATA sections everywhere.
	XHTML bool
	// Noscript parses the content of noscript elements, as a browser without scripts does.
	Noscript bool
	MaxNodes int
}

// Page is a parsed page. Its strings may point into the source.
type Page struct {
	// Root is the tree. Its script, style, frame and noscript elements are empty.
	Root *html.Node
	// Styles are the style elements and linked sheets that apply, in order.
	Styles []Style
	// TemplateStyles are the style elements in shadow roots. In the tree, each holds its number here, from 1.
	TemplateStyles []Style
	// Scripts are the bodies of the script elements that run, and the addresses of external ones.
	Scripts []string
	// Data are the bodies of the script elements that hold JSON.
	Data []string
	// Base is the href of the first base element.
	Base string
	// Refresh is the content of the first meta refresh.
	Refresh string
	// Type is the og:type, and Description the first summary in a meta element.
	Type, Description string
	// Meta has the content of the meta elements, by their names in lower case.
	Meta map[string]string
	// Canonical is the href of the first canonical link.
	Canonical string
	// NoscriptBytes is the size of the markup inside noscript elements.
	NoscriptBytes int
	// InnerLinks are the addresses of the hyperlinks in noscript elements and in frames' srcdoc.
	InnerLinks []string
	// Streamed says that the page has a boundary for a segment that React streams in later.
	Streamed bool
	// Shadowed says that the page has a declarative shadow root.
	Shadowed bool
	// HasUnreadStyles is set by the caller if a linked sheet could not be had.
	HasUnreadStyles bool
}

// CanChange reports whether a script or an unread style sheet may change what the page shows.
func (p *Page) CanChange() bool { return len(p.Scripts) > 0 || p.HasUnreadStyles }

// Parser holds buffers that one Parse leaves to the next.
type Parser struct {
	// Last is the page that Parse gave, until the next Reset.
	Last *Page

	out, marked []byte
	known       tagTable
	subtrees    subtreeBuilder
}

// Reset lets go of the last page, whose tree must not be used afterwards.
func (p *Parser) Reset() {
	p.Last = nil
	p.known.reset()
	p.subtrees.reset()
}

// parseTimeout backs up the limits: no page within them comes near it.
const parseTimeout = 30 * time.Second

// Parse builds the tree of src, and writes the text that is not in the tree to sec.
// The tree is valid until the next Parse or Reset.
func (p *Parser) Parse(src string, opts Options, sec *sectext.Builder) (*Page, error) {
	p.Reset()
	if !utf8.ValidString(src) {
		src = strings.ToValidUTF8(src, "\ufffd")
	}
	pass := prepass{src: src, opts: opts, sec: sec, page: &Page{}, out: p.out[:0], known: &p.known, subtrees: &p.subtrees}
	pass.xml = opts.XHTML && isWellFormed(src)
	pass.hasCode = pass.xml // as the prefix hides which elements are code
	err := pass.run()
	p.out = pass.out
	if err != nil {
		return nil, err
	}
	page := pass.page
	if err := p.buildTree(page, opts, pass.frameset); err != nil {
		return nil, err
	}
	if pass.xml {
		removePrefixes(page.Root)
	}
	p.Last = page
	return page, nil
}

func (p *Parser) buildTree(page *Page, opts Options, hasFrameset bool) (err error) {
	// A mark is text to the parser, and text before a frameset would cancel it.
	if !hasFrameset {
		p.marked = appendMarked(p.marked[:0], p.out, p.subtrees.done)
		page.Root, err = parse(p.marked, opts)
		if err != nil {
			return err
		}
		restored := p.restore(page.Root, place{})
		if restored {
			return nil
		}
	}
	// The parser must see every tag after all.
	page.Root, err = parse(p.out, opts)
	if err != nil {
		return err
	}
	p.restore(page.Root, place{})
	return nil
}

func parse(markup []byte, opts Options) (*html.Node, error) {
	input := &timedReader{bytes.NewReader(markup), time.Now().Add(parseTimeout)}
	root, err := html.ParseWithOptions(input, html.ParseOptionEnableScripting(!opts.Noscript))
	switch {
	case os.IsTimeout(err):
		return nil, reason.New(reason.ContentTooLarge, "parse-time")
	case err != nil:
		return nil, reason.New(reason.ContentTooLarge, "max-depth")
	}
	return root, nil
}

type timedReader struct {
	*bytes.Reader
	deadline time.Time
}

func (r *timedReader) Read(p []byte) (int, error) {
	if time.Until(r.deadline) < 0 {
		return 0, os.ErrDeadlineExceeded
	}
	return r.Reader.Read(p[:min(len(p), 4096)])
}

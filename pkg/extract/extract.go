// Package extract turns a page into Markdown, links and security text, from one parse.
//
// The Markdown holds only what a reader would see. The security text holds everything, for the
// scanner, and every string in a Document is a contiguous part of it.
package extract

import (
	"sync"

	"baleen/pkg/extract/internal/content"
	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// Version changes when the output for the same input changes.
const Version = "2"

// The pools only spare the allocator: nothing in them affects a result.
var (
	extractors    = sync.Pool{New: func() any { return new(extractor) }}
	securityTexts = sync.Pool{New: func() any { return new([]byte) }}
)

// extractor holds the state of one Extract, in buffers that the next one reuses.
type extractor struct {
	page Page
	opts Options
	doc  *Document

	charset  pageCharset
	parser   markup.Parser
	sheet    style.Sheet
	sheetErr error
	view     view.View
	chooser  content.Chooser
	renderer markdown.Renderer
	sec      sectext.Builder
	links    linkSet
}

// Extract reads one page. Its errors are of type *reason.Error, or come from Options.StyleSheet.
// It is safe for concurrent use, and the Document shares no memory with page.Body.
func Extract(page Page, opts Options) (*Document, error) {
	x := begin(page, opts)
	doc, err := x.extract()
	x.end() // It is not deferred: after a panic the extractor may be in any state, and no other page must get it.
	return doc, err
}

func (x *extractor) extract() (*Document, error) {
	source := x.decode()
	var body []byte
	var err error
	switch x.page.MediaType {
	case "text/html", "application/xhtml+xml":
		body, err = x.htmlOrRendered(source)
	case "text/markdown":
		body, err = x.markdown(source)
	case TypeConverted:
		body, err = x.whole(source)
	case "application/xml", "application/rss+xml", "application/atom+xml":
		body, err = x.xml(source)
	case "text/plain":
		body = x.plainText(source)
	case "application/json":
		body = x.json(source)
	default:
		err = reason.New(reason.UnsupportedContentType, "media-type")
	}
	if err == nil {
		x.addTagCharacters(source)
		err = x.assemble(body)
	}
	if err != nil {
		x.doc.Release()
		return nil, err
	}
	return x.doc, nil
}

func begin(page Page, opts Options) *extractor {
	x := extractors.Get().(*extractor)
	x.page, x.opts = page, opts.withDefaults()
	x.doc = &Document{URL: page.URL.String(), buffer: securityBuffer(len(page.Body))}
	x.restart()
	return x
}

// securityBuffer returns room for a page's security text, which is seldom longer than the page. Growing to that
// size by appending would touch five times the memory.
func securityBuffer(pageBytes int) *[]byte {
	const largest = 2 << 20
	buffer := securityTexts.Get().(*[]byte)
	if size := min(pageBytes, largest); cap(*buffer) < size {
		*buffer = make([]byte, 0, size)
	}
	return buffer
}

// restart drops the security text and the links gathered so far.
func (x *extractor) restart() {
	x.sec.Reset(*x.doc.buffer)
	x.links.reset(x.page.URL, x.opts.MaxLinks)
}

func (x *extractor) end() {
	x.page, x.opts = Page{}, Options{}
	x.doc = nil
	x.sec.Reset(nil)
	x.links.reset(weburl.URL{}, 0)
	x.sheet.Reset()
	x.sheetErr = nil
	x.view.Reset()
	x.parser.Reset()
	extractors.Put(x)
}

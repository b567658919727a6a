// Package pdf turns a PDF into HTML, with the text that a reader does not see marked as hidden.
//
// Package pdfium reads each page and tests what is visible, package layout finds the structure, and this one
// writes it. The first block of each page has the id "page=N".
package pdf

import (
	"cmp"
	"fmt"
	"slices"

	"baleen/internal/worker/document"
	"baleen/internal/worker/document/pdf/layout"
	"baleen/internal/worker/document/pdf/pdfium"
)

// Reader reads one PDF at a time. The zero value is ready, and compiles PDFium for its first file.
type Reader struct{ engine *pdfium.Engine }

// minUndecoded is more glyphs of unknown meaning than the bullets and signs of a page.
const minUndecoded = 60

// content is all that a file has.
type content struct {
	title  string
	blocks []*layout.Block
	// hidden is drawn but not seen. metadata is not drawn, or is left out as running headers are.
	hidden, metadata []string
	// pictured lists the pages that may be scans, stamped those of them that have little text, and undecoded those
	// with words of unknown meaning.
	pictured, stamped, undecoded []int
}

// Read is a document.Reader.
func (r *Reader) Read(file []byte, options document.Options) (document.Result, error) {
	if r.engine == nil {
		engine, err := pdfium.NewEngine(options.CacheDir)
		if err != nil {
			return document.Result{}, err
		}
		r.engine = engine
	}
	c, err := r.read(file, options)
	if err != nil {
		return document.Result{}, err
	}
	result := document.Result{NeedsOCR: len(c.blocks) == 0 && len(c.pictured) > 0}
	if !result.NeedsOCR {
		c.noteUnreadPages()
	}
	result.HTML = c.html()
	if len(result.HTML) > options.MaxHTML {
		return document.Result{}, document.ErrTooLarge
	}
	return result, nil
}

func (r *Reader) read(file []byte, options document.Options) (*content, error) {
	f, err := r.engine.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	wanted := min(f.Pages, cmp.Or(options.PDFPages, f.Pages))
	if wanted > options.MaxPages {
		return nil, document.ErrTooManyPages
	}
	c := &content{}
	c.title, c.metadata, err = f.Metadata()
	if err != nil {
		return nil, fmt.Errorf("reading the metadata: %w", err)
	}
	var pages layout.Document
	size := 0
	for i := range wanted {
		p, err := f.Page(i, options.OCRLayer)
		if err != nil {
			return nil, err
		}
		size += len(p.Glyphs) + len(p.Hidden)
		for _, text := range p.Metadata {
			size += len(text)
		}
		if size > options.MaxHTML {
			return nil, document.ErrTooLarge
		}
		c.hidden, c.metadata = append(c.hidden, p.Hidden), append(c.metadata, p.Metadata...)
		if p.Pictured {
			c.pictured = append(c.pictured, i+1)
		}
		if p.Stamped {
			c.stamped = append(c.stamped, i+1)
		}
		if p.Undecoded >= minUndecoded {
			c.undecoded = append(c.undecoded, i+1)
		}
		pages.Add(p)
	}
	var running []string
	c.blocks, running = pages.Blocks()
	c.metadata = append(c.metadata, running...)
	return c, nil
}

// noteUnreadPages says where a file has text that could not be read, so that none is missed unawares.
func (c *content) noteUnreadPages() {
	hasText := map[int]bool{}
	for _, b := range c.blocks {
		hasText[b.Page] = true
	}
	note := func(number int, format string) {
		c.blocks = append(c.blocks, &layout.Block{Page: number, Spans: []layout.Span{{Text: fmt.Sprintf(format, number)}}})
	}
	for _, number := range c.pictured {
		if !hasText[number] {
			note(number, "(Page %d is a picture, and was not read.)")
		}
	}
	for _, number := range c.stamped {
		if hasText[number] {
			note(number, "(The rest of page %d is a picture, and was not read.)")
		}
	}
	for _, number := range c.undecoded {
		if hasText[number] {
			note(number, "(Page %d has more text, in a font that could not be decoded.)")
		}
	}
	slices.SortStableFunc(c.blocks, func(a, b *layout.Block) int { return a.Page - b.Page })
}

package pdfium

import (
	"context"
	"fmt"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/api"

	"baleen/internal/worker/document"
	"baleen/internal/worker/document/pdf/page"
)

// File is an open document.
type File struct {
	// Pages is the number of pages.
	Pages int

	*module
	instance gopdfium.Pdfium
	file     []byte
	doc      handle
	tagged   bool
	// form draws form fields, and copies is a document to flatten them in. Both are 0 until a page has a field.
	form, copies handle
}

// Open parses a document's index. The caller must close it before it opens the next.
func (e *Engine) Open(data []byte) (*File, error) {
	instance, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, fmt.Errorf("starting PDFium: %w", err)
	}
	f := &File{instance: instance, file: data}
	if err := f.open(e.started); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) open(wasm api.Module) (err error) {
	defer catch(&err)
	f.module = newModule(wasm)
	f.doc = f.call("FPDF_LoadMemDocument", f.store(f.file), handle(len(f.file)), 0)
	if f.doc == 0 {
		const needsPassword, unknownEncryption = 4, 5
		if code := f.int("FPDF_GetLastError"); code == needsPassword || code == unknownEncryption {
			return document.ErrEncrypted
		}
		return document.ErrBroken
	}
	f.Pages = f.int("FPDF_GetPageCount", f.doc)
	if f.Pages <= 0 {
		return document.ErrBroken
	}
	f.tagged = f.ok("FPDFCatalog_IsTagged", f.doc)
	return nil
}

// Close frees all the memory of the document.
func (f *File) Close() {
	_ = f.instance.Close() // The instance is dropped even if it fails.
}

// Page reads the page with an index from 0. With ocrLayer, unpainted text over a scan's ink counts as visible.
func (f *File) Page(index int, ocrLayer bool) (_ *page.Page, err error) {
	defer catch(&err)
	r := &reader{File: f, index: index, ocrLayer: ocrLayer, page: f.call("FPDF_LoadPage", f.doc, handle(index))}
	if r.page == 0 {
		return nil, fmt.Errorf("loading page %d: %w", index+1, document.ErrBroken)
	}
	r.read()
	if r.hasFields {
		f.call("FORM_OnBeforeClosePage", r.page, f.form)
	}
	f.call("FPDF_ClosePage", r.page)
	return &r.result, nil
}

// reader holds the state of reading one page.
type reader struct {
	*File
	index    int
	page     handle
	ocrLayer bool
	// toPage maps the file's coordinates to those of the result.
	toPage matrix
	result page.Page

	texts    []*textObject
	byHandle map[handle]*textObject
	spans    map[handle]*span
	images   []imageObject
	glyphs   []glyph
	links    int
	// hasOCRLayer says that such a layer was asked for and found.
	hasOCRLayer bool
	// hasFields says that the page is loaded in File.form.
	hasFields bool
	// flattened is the object that stands for the fields, or 0. flags has those of all annotations from before.
	flattened handle
	flags     []handle
	// checked has the places of the check boxes and radio buttons that are on.
	checked []page.Rect
}

func (r *reader) read() {
	r.call("FPDF_GetPageBoundingBox", r.page, r.out)
	left, top, right, bottom := r.floatAt(0), r.floatAt(1), r.floatAt(2), r.floatAt(3)
	r.toPage = matrix{a: 1, d: -1, e: -left, f: top}
	r.result.Width, r.result.Height = max(right-left, 1), max(top-bottom, 1)

	r.makeAnnotationsDrawable()
	r.readObjects()
	r.readGlyphs()
	r.readAnnotations()
	if r.tagged {
		r.readTags()
	}
	r.findHidden()
	r.moveValuesToLabels()
	r.collect()
}

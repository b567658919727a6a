// Package document holds what the readers of PDF and Office files share: their options, results and errors.
//
// A reader turns a file into HTML for extract.Extract, which makes the Markdown and the security text. Text that a
// person would not see goes into an element with the hidden attribute. The HTML has no scripts, style sheets or
// controls, so nothing can reveal it. All the visible text is kept: a reader leaves out running headers itself.
//
// Readers do not bound their own time and memory, so a worker runs them in a child process.
package document

import "baleen/pkg/reason"

// Version changes when a reader's output for the same file changes.
const Version = "1"

// Options bound and shape the reading of one file. The caller sets every limit.
type Options struct {
	// MaxPages bounds the pages, slides or sheets.
	MaxPages int `json:"maxPages"`
	// PDFPages, unless it is 0, is how many pages of a PDF are read, from the first.
	PDFPages int `json:"pdfPages"`
	// MaxHTML bounds the bytes of the result. A reader may stop with ErrTooLarge once it has written more.
	MaxHTML int `json:"maxHtml"`
	// OCRLayer takes the unpainted text over a scanned page for visible.
	OCRLayer bool `json:"ocrLayer"`
	// CacheDir is where a reader may keep compiled code. Only its owner can write there. Empty means nowhere.
	CacheDir string `json:"cacheDir"`
}

// Result is a file that has been read.
type Result struct {
	// HTML is a whole page, in UTF-8.
	HTML []byte
	// NeedsOCR says that the file has only pictures of text. HTML then holds its hidden text, which is still scanned.
	NeedsOCR bool
}

// Reader reads one format. It is called for one file at a time, and must not keep file.
// An error that wraps no *reason.Error counts as ErrBroken.
type Reader func(file []byte, options Options) (Result, error)

// The causes for which a reader refuses a file.
var (
	// ErrTooLarge is a file whose text passes Options.MaxHTML.
	ErrTooLarge = reason.New(reason.ContentTooLarge, "max-security-text")
	// ErrExpansion is a file that unpacks to far more than any real one.
	ErrExpansion = reason.New(reason.ContentTooLarge, "document-expansion")
	// ErrMemory is a file that needs more memory than a reader may have.
	ErrMemory = reason.New(reason.ContentTooLarge, "document-memory")
	// ErrTooManyPages is a file that passes Options.MaxPages.
	ErrTooManyPages = reason.New(reason.ContentTooLarge, "max-document-pages")
	// ErrEncrypted is a file that cannot be opened without a password.
	ErrEncrypted = reason.New(reason.UnreadableDocument, "encrypted")
	// ErrBroken is a file that is damaged, or not of its format.
	ErrBroken = reason.New(reason.UnreadableDocument, "broken")
	// ErrOtherFormat is a sound file of a related format that has no reader, such as a .doc or a Visio drawing.
	ErrOtherFormat = reason.New(reason.UnsupportedContentType, "media-type")
)

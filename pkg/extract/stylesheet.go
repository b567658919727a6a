package extract

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/style"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// MaxStyleSheets is how many addresses a page may link and import style sheets from.
const MaxStyleSheets = 256

// StyleSheet is a parsed style sheet. It never changes, so any number of pages can use it at once.
type StyleSheet struct {
	url   weburl.URL
	rules *style.Parsed
	// mistyped says that it was served as something other than CSS.
	mistyped bool
}

// ParseStyleSheet reads a sheet, given the URL that answered and its Content-Type header. Past a limit it
// returns a *reason.Error. The sheet shares no memory with body.
func ParseStyleSheet(address weburl.URL, contentType string, body []byte) (*StyleSheet, error) {
	rules, err := style.Parse(decodeCSS(contentType, body), func(href string) string {
		resolved, err := address.Resolve(href)
		if err != nil {
			return href // a data: URL, perhaps
		}
		return resolved.WithoutFragment().String()
	})
	if err != nil {
		return nil, err
	}
	kind, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	kind = strings.TrimSpace(kind)
	return &StyleSheet{url: address, rules: rules, mistyped: kind != "" && kind != "text/css"}, nil
}

// Imports returns the addresses of the sheets that this one imports for the screen.
func (s *StyleSheet) Imports() (addresses []weburl.URL) {
	for _, href := range s.rules.Imports() {
		if u, err := weburl.Parse(href); err == nil {
			addresses = append(addresses, u)
		}
	}
	return addresses
}

// Size is about how many bytes of memory the sheet holds.
func (s *StyleSheet) Size() int { return s.rules.Size() }

// decodeCSS goes by the byte order mark, the header and @charset: https://www.w3.org/TR/css-syntax-3/#input-byte-stream
func decodeCSS(contentType string, body []byte) string {
	found, _, certain := charset.DetermineEncoding(body[:min(len(body), len("\ufeff"))], contentType)
	if !certain {
		found = nil
		if rest, ok := bytes.CutPrefix(body, []byte(`@charset "`)); ok {
			label, _, _ := bytes.Cut(rest, []byte(`"`))
			// A declaration that reads as ASCII is not UTF-16.
			if declared, name := charset.Lookup(string(label)); !strings.HasPrefix(name, "utf-16") {
				found = declared
			}
		}
	}
	if found != nil {
		body, _ = found.NewDecoder().Bytes(body) // These decoders replace bad bytes and never fail.
	}
	return strings.TrimPrefix(string(body), "\ufeff")
}

// readStyles fills x.sheet from a page's style elements and linked sheets.
func (x *extractor) readStyles(page *markup.Page) error {
	x.sheet.Reset()
	x.doc.StyleSheets = nil
	x.sheet.Load = func(href string) (*style.Parsed, bool) { return x.loadStyleSheet(page, href) }
	for _, s := range page.Styles {
		if err := view.AddStyle(&x.sheet, s); err != nil {
			return err
		}
	}
	page.HasUnreadStyles = x.sheet.HasUnread()
	return x.sheetErr
}

// loadStyleSheet is a style.Loader. It leaves the first error in x.sheetErr.
func (x *extractor) loadStyleSheet(page *markup.Page, href string) (rules *style.Parsed, known bool) {
	sheet, known, err := x.styleSheetAt(href)
	x.sheetErr = cmp.Or(x.sheetErr, err)
	if sheet == nil {
		return nil, known
	}
	// A browser takes another type for CSS only from the page's own origin, and on a page without a doctype.
	if sheet.mistyped && (hasDoctype(page.Root) || sheet.url.Origin() != x.page.URL.Origin()) {
		x.warn(WarnStyleSheet)
		return nil, false
	}
	return sheet.rules, true
}

func (x *extractor) styleSheetAt(href string) (sheet *StyleSheet, known bool, err error) {
	address := x.links.resolve(href).WithoutFragment()
	// A browser loads no http sheet into an https page.
	if address.IsZero() || address.Scheme() == "http" && x.page.URL.Scheme() == "https" {
		return nil, true, nil
	}
	if x.opts.StyleSheet == nil {
		return nil, false, nil
	}
	if text := address.String(); !slices.Contains(x.doc.StyleSheets, text) {
		if len(x.doc.StyleSheets) == MaxStyleSheets {
			return nil, false, reason.New(reason.ContentTooLarge, "max-style-sheets")
		}
		x.doc.StyleSheets = append(x.doc.StyleSheets, strings.Clone(text))
		x.sec.Verbatim(sectext.Style, text)
	}
	sheet, err = x.opts.StyleSheet(address)
	if sheet == nil {
		x.warn(WarnStyleSheet)
	}
	return sheet, sheet != nil, err
}

func hasDoctype(root *html.Node) bool {
	for n := range root.ChildNodes() {
		if n.Type == html.DoctypeNode {
			return true
		}
	}
	return false
}

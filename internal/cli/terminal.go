package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"baleen/internal/run/runstore"
)

const eraseLine = "\r\x1b[K"

// columns returns the width of the terminal that w is, or 0 if it is none.
func columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(width, 80)
}

// escapeControls returns a writer through which no text can move the cursor, set a title, or reorder a line.
func escapeControls(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}))
}

// console is standard error. Notes and logs scroll by above one line of progress. It is safe for concurrent use.
type console struct {
	// live says that a line can be rewritten.
	live bool

	mu        sync.Mutex
	raw, text io.Writer
	showing   bool
}

func newConsole(w io.Writer, environ []string) *console {
	return &console{raw: w, text: escapeControls(w), live: columns(w) > 0 && !slices.Contains(environ, "TERM=dumb")}
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	return c.text.Write(p)
}

// show replaces the line of progress. An empty line removes it.
func (c *console) show(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	c.showing = line != ""
	if c.showing {
		// A line that wraps could not be erased.
		fitted := []rune(line)
		_, _ = io.WriteString(c.text, string(fitted[:min(len(fitted), max(columns(c.raw)-1, 0))]))
	}
}

func (c *console) erase() {
	if c.showing {
		_, _ = io.WriteString(c.raw, eraseLine)
		c.showing = false
	}
}

// newTable aligns the cells that tabs separate, when it is flushed.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printJSON writes a command's whole result.
func (a *app) printJSON(v any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

func writeJSONLine(w io.Writer, v any) error {
	line, err := runstore.Marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(line)
	return err
}

package export

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/outline"
)

// Page is a line of the format Pages.
type Page struct {
	Op Op `json:"op,omitempty"`
	// ID follows from the URL.
	ID          string    `json:"id"`
	URL         string    `json:"url"`
	FinalURL    string    `json:"finalUrl"`
	Title       string    `json:"title"`
	Text        string    `json:"text"`
	Hash        string    `json:"hash"`
	RetrievedAt time.Time `json:"retrievedAt"`
	run.Metadata
}

func (q Query) page(page *ops.Page) Page {
	text := q.applyLinks(page.Markdown)
	return Page{
		ID: run.UUID(page.URL), URL: page.URL, FinalURL: page.FinalURL, Title: page.Title,
		Text: text, Hash: run.Hash([]byte(text)), RetrievedAt: page.RetrievedAt, Metadata: page.Metadata,
	}
}

// markup matches what could make a title or a URL more than text.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>~$]|\\b_|_\\b|&#?\\w+;|#$")

func escape(text string) string { return markup.ReplaceAllString(text, `\$0`) }

// writeLLMS writes a page under its title and address. A first heading that says the same as the title is left out.
func (q Query) writeLLMS(w io.Writer, page *ops.Page) error {
	heading := "# " + escape(cmp.Or(page.Title, page.URL)) + "\n"
	text := q.applyLinks(page.Markdown)
	if first, rest, _ := strings.Cut(text, "\n"); outline.WithoutAnchors(first)+"\n" == heading {
		text = strings.TrimLeft(rest, "\n")
	}
	source := strings.NewReplacer("[", `\[`, "]", `\]`, "`", "%60").Replace(page.URL)
	_, err := fmt.Fprintf(w, "%sSource: %s\n\n%s\n", heading, source, text)
	return err
}

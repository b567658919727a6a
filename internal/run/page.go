package run

import (
	"bytes"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"baleen/pkg/weburl"
)

// The keys and prefixes of a run.
const (
	InfoKey          = "run.json"
	ManifestKey      = "manifest.jsonl"
	AcceptedPrefix   = "accepted/"
	QuarantinePrefix = "quarantine/"
	BlockedPrefix    = "blocked/"
	JournalPrefix    = "journal/"
)

const maxSlug = 48

// ObjectKey returns the key of the object that a record calls for, or "".
func (r *Record) ObjectKey() string {
	switch r.Outcome {
	case Accepted:
		return AcceptedPrefix + slug(r.URL) + "-" + r.ID.String() + ".md"
	case Quarantined:
		return r.quarantineKey()
	case Blocked:
		return BlockedPrefix + r.ID.String() + ".json"
	default:
		return ""
	}
}

// quarantineKey has no word of the URL, since some stores let agents list keys outside accepted/.
// A record that version 0.1.0 stored keeps its key, which has the slug.
func (r *Record) quarantineKey() string {
	if r.Key == QuarantinePrefix+slug(r.URL)+"-"+r.ID.String()+".md" {
		return r.Key
	}
	return QuarantinePrefix + "page-" + r.ID.String() + ".md"
}

// slug spells a URL's path in [a-z0-9-], with accents folded.
func slug(pageURL string) string {
	u, _ := weburl.Parse(pageURL)
	name := u.Path()
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	name = strings.ToLower(norm.NFD.String(name))
	if ext := path.Ext(name); ext == ".html" || ext == ".htm" || ext == ".md" {
		name = strings.TrimSuffix(name, ext)
	}
	name = strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		case unicode.Is(unicode.Mn, r):
			return -1
		default:
			return ' '
		}
	}, name)
	name = strings.Join(strings.Fields(name), "-")
	if name == "" {
		return "index"
	}
	return strings.TrimRight(name[:min(len(name), maxSlug)], "-")
}

// EncodePage returns a page's object: front matter, then the Markdown.
func EncodePage(r *Record, markdown []byte) []byte {
	const otherFields = 320 // room for the names, the time and the hashes
	page := make([]byte, 0, len(markdown)+len(r.URL)+len(r.FinalURL)+len(r.Title)+otherFields)
	page = append(page, "---\n"...)
	for _, field := range [...][2]string{
		{"url", r.URL}, {"finalUrl", r.FinalURL}, {"title", r.Title},
		{"retrievedAt", r.RetrievedAt.UTC().Format(time.RFC3339)}, {"decision", string(r.Decision)},
		{"sourceHash", r.SourceHash}, {"markdownHash", r.MarkdownHash},
	} {
		// Every escape that Go writes for valid UTF-8 means the same in a double-quoted YAML scalar.
		page = append(page, field[0]+": "...)
		page = strconv.AppendQuote(page, field[1])
		page = append(page, '\n')
	}
	if r.Stale != nil {
		page = append(page, "stale: \"true\"\n"...)
	}
	page = append(page, "---\n"...)
	return append(page, markdown...)
}

// DecodePage returns the Markdown of a page's object, and whether the object is exactly what the record says.
func DecodePage(r *Record, page []byte) (markdown []byte, ok bool) {
	markdown, ok = bytes.CutPrefix(page, EncodePage(r, nil))
	if r.Outcome == Quarantined { // its record lacks the title and the final URL
		_, markdown, ok = bytes.Cut(page, []byte("\n---\n"))
	}
	if !ok || Hash(markdown) != r.MarkdownHash {
		return nil, false
	}
	return markdown, true
}

package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/language"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/weburl"
)

// Metadata is what a page says of itself. A reader sees none of it, so each field has a closed form, or is empty.
type Metadata struct {
	// Language is a registered language, with a script and a region if the page names them, such as "pt-BR".
	Language string `json:"language,omitempty"`
	// PublishedAt and ModifiedAt are in RFC 3339, in UTC and whole seconds. A date alone stands for its midnight.
	PublishedAt string `json:"publishedAt,omitempty"`
	ModifiedAt  string `json:"modifiedAt,omitempty"`
	// CanonicalURL is on the page's own site. It is a line of the security text, where it is scanned as a link.
	CanonicalURL string `json:"canonicalUrl,omitempty"`
}

const (
	// maxCanonical is in bytes, and maxValue bounds any other value before it is parsed.
	maxCanonical, maxValue = 512, 64
	// A date outside these years is a placeholder, such as 0001-01-01 or the start of Unix time.
	firstYear, lastYear = 1971, 2100
)

var (
	// The names of meta elements, in lower case, from Open Graph, schema.org, Dublin Core and Google Scholar.
	publishedNames = []string{
		"article:published_time", "datepublished", "dcterms.issued", "dcterms.created", "dc.date.issued",
		"citation_publication_date", "citation_date", "dc.date", "date",
	}
	modifiedNames = []string{"article:modified_time", "datemodified", "og:updated_time", "dcterms.modified"}

	// linkedDate finds a date in JSON-LD. The first is taken, since a page's own stands before its comments'.
	linkedDate  = regexp.MustCompile(`^"\s*:\s*"([^"]{8,64})"`)
	dateLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", time.DateTime, time.DateOnly, "2006/01/02",
		time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "January 2, 2006", "Jan 2, 2006", "2 January 2006",
	}
)

// Checked returns the fields that have their closed form, for a page at a URL. It leaves such fields as they are.
func (m Metadata) Checked(page weburl.URL) Metadata {
	return Metadata{
		Language:    checkLanguage(m.Language),
		PublishedAt: checkDate(m.PublishedAt), ModifiedAt: checkDate(m.ModifiedAt),
		CanonicalURL: checkCanonical(m.CanonicalURL, page),
	}
}

func declaredMetadata(page *markup.Page, base weburl.URL) Metadata {
	var declared string
	for n := range page.Root.ChildNodes() {
		declared = cmp.Or(declared, markup.Attr(n, "lang"), markup.Attr(n, "xml:lang"))
	}
	m := Metadata{
		Language:    cmp.Or(checkLanguage(declared), checkLanguage(page.Meta["content-language"]), page.Meta["og:locale"]),
		PublishedAt: findDate(page, publishedNames, "datePublished"),
		ModifiedAt:  findDate(page, modifiedNames, "dateModified"),
	}
	if canonical, err := base.Resolve(page.Canonical); err == nil && page.Canonical != "" {
		m.CanonicalURL = canonical.WithoutFragment().String()
	}
	return m
}

// metadata returns what the markup says, or else the header. It drops a canonical URL that holds a credential.
func (x *extractor) metadata() (m Metadata) {
	if page := x.parser.Last; page != nil {
		m = declaredMetadata(page, x.links.base).Checked(x.page.URL)
	}
	m.Language = cmp.Or(m.Language, checkLanguage(x.page.Header.Get("Content-Language")))
	if x.opts.Redact != nil && m.CanonicalURL != "" {
		if _, count := x.opts.Redact([]byte(m.CanonicalURL)); count > 0 {
			m.CanonicalURL = ""
		}
	}
	return m
}

func findDate(page *markup.Page, names []string, key string) string {
	var values []string
	for _, name := range names {
		values = append(values, page.Meta[name])
	}
	for _, data := range page.Data {
		_, after, _ := strings.Cut(data, `"`+key)
		if match := linkedDate.FindStringSubmatch(after); match != nil && strings.Contains(data, "schema.org") {
			values = slices.Insert(values, 1, strings.ReplaceAll(match[1], `\/`, "/"))
			break
		}
	}
	for _, value := range values {
		if date := checkDate(value); date != "" {
			return date
		}
	}
	return ""
}

func checkDate(value string) string {
	value = strings.TrimSpace(value)
	if value == "" || len(value) > maxValue {
		return ""
	}
	for _, layout := range dateLayouts {
		date, err := time.Parse(layout, value)
		if date = date.UTC(); err == nil && firstYear <= date.Year() && date.Year() <= lastYear {
			return date.Format(time.RFC3339)
		}
	}
	return ""
}

// checkLanguage drops variants and extensions, whose private parts can spell anything.
func checkLanguage(value string) string {
	value = strings.TrimSpace(value)
	if value == "" || len(value) > maxValue {
		return ""
	}
	tag, err := language.Parse(value)
	base, script, region := tag.Raw()
	if err != nil || base == (language.Base{}) || base.IsPrivateUse() {
		return ""
	}
	tag, _ = language.Compose(base, script, region) // they have just been parsed
	return tag.String()
}

// checkCanonical keeps a page from passing itself off as another site's.
func checkCanonical(value string, page weburl.URL) string {
	if value == "" || len(value) > maxCanonical {
		return ""
	}
	u, err := weburl.Parse(value)
	if err != nil || u.HasUserinfo() || u.WithoutFragment().String() != value || !sameSite(u, page) {
		return ""
	}
	return value
}

func sameSite(a, b weburl.URL) bool {
	siteA, errA := publicsuffix.EffectiveTLDPlusOne(a.Hostname())
	siteB, errB := publicsuffix.EffectiveTLDPlusOne(b.Hostname())
	return a.Hostname() == b.Hostname() || errA == nil && errB == nil && siteA == siteB
}

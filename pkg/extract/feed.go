package extract

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/reason"
)

// feed is an RSS or Atom feed, or one of its entries. Names match in any namespace, so each field is a list.
type feed struct {
	Channel *feed  `xml:"channel"`
	Items   []feed `xml:"item"`
	Entries []feed `xml:"entry"`

	Titles       feedFields `xml:"title"`
	Links        feedFields `xml:"link"`
	Enclosures   feedFields `xml:"enclosure"`
	Descriptions feedFields `xml:"description"`
	Subtitles    feedFields `xml:"subtitle"`
	Summaries    feedFields `xml:"summary"`
	Contents     feedFields `xml:"content"`
	Encoded      feedFields `xml:"encoded"`
	PubDates     feedFields `xml:"pubDate"`
	Published    feedFields `xml:"published"`
	Updated      feedFields `xml:"updated"`
	Dates        feedFields `xml:"date"`
}

type feedField struct {
	Type   string `xml:"type,attr"`
	Rel    string `xml:"rel,attr"`
	Href   string `xml:"href,attr"`
	URL    string `xml:"url,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

type feedFields []feedField

// xml returns a feed as a list of its entries, and any other XML as it is written.
func (x *extractor) xml(source string) ([]byte, error) {
	d, start := feedStart(source)
	if start != nil && strings.Count(source, "<")-strings.Count(source, "</") > x.opts.MaxNodes {
		return nil, reason.New(reason.ContentTooLarge, "max-nodes")
	}
	root := decodeFeed(d, start)
	if root == nil {
		return x.fenced(source, "xml"), nil
	}
	x.addFeedText(source)
	return x.whole(root.page())
}

func newFeedDecoder(source string) *xml.Decoder {
	d := xml.NewDecoder(strings.NewReader(source))
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return d
}

// feedStart reads up to the root element, and returns that if it is a feed's.
func feedStart(source string) (*xml.Decoder, *xml.StartElement) {
	for d := newFeedDecoder(source); ; {
		token, err := d.Token()
		start, isElement := token.(xml.StartElement)
		switch {
		case isElement && slices.Contains([]string{"rss", "feed", "RDF"}, start.Name.Local):
			return d, &start
		case isElement, err != nil:
			return nil, nil
		}
	}
}

// decodeFeed returns nil for XML that is no feed, or is too damaged to be read as one.
func decodeFeed(d *xml.Decoder, start *xml.StartElement) *feed {
	root := new(feed)
	switch {
	case start == nil || d.DecodeElement(root, start) != nil:
		return nil
	case root.Channel != nil:
		root.Channel.Items = append(root.Channel.Items, root.Items...) // RSS 1.0 has them beside the channel.
		return root.Channel
	case len(root.Entries)+len(root.Titles) > 0:
		return root
	}
	return nil
}

// addFeedText gives the scanner all the text of a feed, since the list leaves much of it out.
func (x *extractor) addFeedText(source string) {
	for d := newFeedDecoder(source); ; {
		token, err := d.RawToken()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case xml.CharData:
			x.sec.Lines(sectext.Unrendered, string(token))
			x.addTagCharacters(string(token))
		case xml.Comment:
			x.sec.Lines(sectext.Unrendered, string(token))
		}
	}
}

func (f *feed) page() string {
	var page strings.Builder
	page.WriteString("<h1>" + f.Titles.html(false) + "</h1><div>" + f.summary(false) + "</div><ul>")
	for _, entry := range f.Items {
		page.WriteString(entry.listItem(true))
	}
	for _, entry := range f.Entries {
		page.WriteString(entry.listItem(false))
	}
	return page.String()
}

func (f *feed) listItem(isRSS bool) string {
	title, address := f.Titles.html(false), html.EscapeString(f.address())
	if address != "" {
		title = `<a href="` + address + `">` + cmp.Or(title, address) + "</a>"
	}
	if date := slices.Concat(f.PubDates, f.Published, f.Updated, f.Dates).html(false); date != "" {
		title += " (" + date + ")"
	}
	return "<li><div>" + title + "</div><div>" + f.summary(isRSS) + "</div></li>"
}

func (f *feed) summary(isRSS bool) string {
	return slices.Concat(f.Descriptions, f.Summaries, f.Subtitles, f.Contents, f.Encoded).html(isRSS)
}

func (f *feed) address() string {
	for _, link := range slices.Concat(f.Links, f.Enclosures) {
		address := cmp.Or(link.Href, link.URL, strings.TrimSpace(link.Text))
		if address != "" && (link.Rel == "" || link.Rel == "alternate") {
			return address
		}
	}
	return ""
}

// html returns the first field that has content. Atom names a field's type, and RSS leaves it to custom.
func (fields feedFields) html(isHTML bool) string {
	for _, f := range fields {
		switch text := strings.TrimSpace(f.Text); {
		case f.Type == "xhtml":
			return balanced(f.Markup)
		case text == "":
		case isHTML && !strings.HasPrefix(strings.TrimSpace(f.Markup), "<![CDATA[") && strings.Contains(f.Markup, "<"):
			return balanced(f.Markup) // HTML that its author did not escape
		case isHTML, strings.HasSuffix(f.Type, "html"):
			return balanced(text)
		default:
			return html.EscapeString(text)
		}
	}
	return ""
}

// balanced closes what a fragment leaves open, so that an entry which was cut short cannot swallow the next.
func balanced(fragment string) string {
	var out strings.Builder
	var open []string
	counts := map[string]int{}
	closeLast := func() (name string) {
		name, open = open[len(open)-1], open[:len(open)-1]
		counts[name]--
		out.WriteString("</" + name + ">")
		return name
	}
	for z := html.NewTokenizer(strings.NewReader(fragment)); z.Next() != html.ErrorToken; {
		raw := string(z.Raw())
		switch token := z.Token(); token.Type {
		case html.TextToken:
			out.WriteString(raw)
		case html.StartTagToken, html.SelfClosingTagToken:
			out.WriteString(raw)
			if !slices.Contains(xml.HTMLAutoClose, token.Data) {
				open = append(open, token.Data)
				counts[token.Data]++
			}
		case html.EndTagToken:
			for closed := ""; counts[token.Data] > 0 && closed != token.Data; {
				closed = closeLast()
			}
		default:
		}
	}
	for len(open) > 0 {
		closeLast()
	}
	return out.String()
}

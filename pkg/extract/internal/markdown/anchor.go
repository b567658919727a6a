package markdown

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
)

// An anchor is written as a link with no text, "[](#id)", at the end of the block that it names. So it is scanned,
// withheld and stored with that block, and a Markdown viewer shows nothing of it.

const (
	// maxAnchor is in bytes. An id is hidden text, so it gets no more room than a long heading's slug needs.
	maxAnchor = 100
	// maxAnchors is how many names one heading keeps.
	maxAnchors = 3
	// maxNearby bounds each search for ids around a heading: in it, before it and above it.
	maxNearby = 16
	// pagePrefix starts the anchor of a document's page: https://www.rfc-editor.org/rfc/rfc8118#section-3
	pagePrefix = "page="
)

// serialID matches the ids that Sphinx and DocBook number, which change when a page does.
var serialID = regexp.MustCompile(`^(id|index)[-.\d]+$`)

// anchorPlan decides which ids of a page are written, and where.
type anchorPlan struct {
	*view.View
	uses reuse.Table[string, idUse]
	// cited holds the fragments of the links within the page that are in kept text, by their letters.
	cited map[string]string
	// byBox holds the ids to write.
	byBox [][]string
}

type idUse struct {
	// linked is for the fragment of a link within the page, and seen for an id that a box has written or passed over.
	linked, seen, written bool
}

// reset lets go of the page.
func (p *anchorPlan) reset() {
	p.uses.Reset()
	clear(p.byBox)
	p.View, p.cited = nil, nil
}

func (p *anchorPlan) isLinked(id string) bool { return p.uses.At(id).linked }

// placeAnchors chooses the anchors, and gives an address to each link that leads to one.
func (r *Renderer) placeAnchors() {
	p := &r.anchors
	p.View, p.cited, p.byBox = r.View, map[string]string{}, reuse.Zeroed(p.byBox, len(r.Boxes))
	for i := range r.Targets {
		if fragment := r.Targets[i].Fragment; fragment != "" {
			p.uses.At(fragment).linked = true
			p.uses.At(decodeFragment(fragment)).linked = true
		}
	}
	links := r.linksWithinPage()
	for _, link := range links {
		fragment := decodeFragment(link.Fragment)
		p.cited[foldedLetters(fragment)] = fragment
	}
	for i := range r.Boxes {
		if box := &r.Boxes[i]; (box.Kind == view.Heading || box.Node.DataAtom == atom.Dt) && r.holdsKept(box) {
			p.place(int32(i), p.namesOf(box))
		}
	}
	for i := range r.Boxes {
		box := &r.Boxes[i]
		if r.holdsKept(box) && (box.Region&view.Tabular == 0 || box.Kind == view.Table) {
			p.place(int32(i), p.targetsAt(box.Node))
		}
	}
	for _, link := range links {
		for _, id := range []string{decodeFragment(link.Fragment), link.Fragment} {
			if p.uses.At(id).written {
				link.URL = "#" + id
			}
		}
	}
}

// linksWithinPage returns those in kept text, but for footnotes and a heading's link to itself or to the contents.
func (r *Renderer) linksWithinPage() (links []*view.Target) {
	for i := range r.Blocks {
		b := &r.Blocks[i]
		if !b.Keep || r.Boxes[b.Box].Kind == view.Heading {
			continue
		}
		for _, run := range r.Runs[b.FirstRun:b.EndRun] {
			if t := &r.Targets[run.Target]; t.Fragment != "" && r.notes[t.Note] == 0 {
				links = append(links, t)
			}
		}
	}
	return links
}

func (p *anchorPlan) place(box int32, ids []string) {
	for _, id := range ids {
		if use := p.uses.At(id); isAnchor(id) && !use.written && len(p.byBox[box]) < maxAnchors {
			use.written = true
			p.byBox[box] = append(p.byBox[box], id)
		}
	}
}

// namesOf returns the ids of a heading or a term. The first is the one to cite; the others are those that the page
// links to, and the labels that stand before it for other pages to link to.
func (p *anchorPlan) namesOf(box *view.Box) []string {
	const usual = 8 // So many need no allocation.
	ids := append(make([]string, 0, usual), markup.Attr(box.Node, "id"))
	before := appendLabels(make([]*html.Node, 0, usual), box.Node)
	outer := box
	for range maxNearby {
		if outer == &p.Boxes[0] || box.FirstBlock-p.Boxes[outer.Parent].FirstBlock > 1 {
			break
		}
		outer = &p.Boxes[outer.Parent]
		id := markup.Attr(outer.Node, "id")
		// A link to what holds the page's title only skips the menus.
		if !strings.HasPrefix(id, pagePrefix) && (isSection(outer.Node) || p.isLinked(id) && box.Node.DataAtom != atom.H1) {
			ids = append(ids, id)
			before = appendLabels(before, outer.Node)
		}
	}
	labels := make([]string, 0, usual)
	for _, n := range before {
		labels = append(labels, anchorOf(n))
	}
	ids = append(appendIDsInside(ids, box.Node), labels...)
	ids = slices.DeleteFunc(ids, func(id string) bool { return !isAnchor(id) || p.uses.At(id).seen })
	if len(ids) == 0 {
		return p.slugOf(box)
	}
	names := []string{ids[max(slices.IndexFunc(ids, p.isLinked), 0)]}
	for _, id := range ids {
		p.uses.At(id).seen = true
		isLabel := slices.Contains(labels, id) && !serialID.MatchString(id)
		if (p.isLinked(id) || isLabel) && !slices.Contains(names, id) {
			names = append(names, id)
		}
	}
	return names
}

// targetsAt returns the ids that are there to lead to a block which is no heading: a page's number, one that the text
// links to, and the name of an a element at its start.
func (p *anchorPlan) targetsAt(n *html.Node) (ids []string) {
	id := markup.Attr(n, "id")
	if strings.HasPrefix(id, pagePrefix) || id != "" && p.isLinked(id) && p.cited[foldedLetters(id)] != "" {
		ids = append(ids, id)
	}
	for _, a := range append(appendLabels(nil, n), n.FirstChild) {
		if a != nil && a.DataAtom == atom.A && markup.Attr(a, "href") == "" {
			ids = append(ids, markup.Attr(a, "name"))
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		return p.uses.At(id).seen || serialID.MatchString(id) && !p.isLinked(id)
	})
}

// slugOf returns the fragment that spells a heading with no id, as in a Markdown file's table of contents.
func (p *anchorPlan) slugOf(box *view.Box) []string {
	if len(p.cited) == 0 || box.Kind != view.Heading {
		return nil
	}
	return []string{p.cited[foldedLetters(p.BlockText(&p.Blocks[box.FirstBlock]))]}
}

func isSection(n *html.Node) bool {
	class := markup.Attr(n, "class")
	return n.DataAtom == atom.Section || strings.HasPrefix(class, "sect") || strings.HasPrefix(class, "refsect")
}

// anchorOf returns the name of an element that may be there only to be linked to.
func anchorOf(n *html.Node) string {
	id := markup.Attr(n, "id")
	switch {
	case n.DataAtom == atom.A && id == "":
		return markup.Attr(n, "name")
	case n.DataAtom == atom.A, n.DataAtom == atom.Span:
		return id
	default:
		return ""
	}
}

func appendIDsInside(ids []string, heading *html.Node) []string {
	visited := 0
	for n := range markup.Descendants(heading) {
		if id := anchorOf(n); id != "" {
			ids = append(ids, id)
		}
		visited++
		if visited == maxNearby {
			break
		}
	}
	return append(ids, anchorOf(heading.Parent))
}

// appendLabels adds the empty elements with a name just before n.
func appendLabels(labels []*html.Node, n *html.Node) []*html.Node {
	n = n.PrevSibling
	for range maxNearby {
		switch {
		case n == nil:
			return labels
		case n.DataAtom == atom.P && n.LastChild != nil: // with no end tag, it takes in the next block's labels
			n = n.LastChild
			continue
		case n.DataAtom == atom.Hr, n.Type == html.CommentNode, n.Type == html.TextNode && strings.TrimSpace(n.Data) == "":
		case n.FirstChild == nil && anchorOf(n) != "":
			labels = append(labels, n)
		case !strings.Contains(strings.ReplaceAll(markup.Attr(n, "style"), " ", ""), "display:none"):
			return labels
		}
		n = n.PrevSibling
	}
	return labels
}

// isAnchor admits an id that is one short token, with nothing invisible in it.
func isAnchor(id string) bool {
	isOther := func(r rune) bool { return !isWord(r) && !strings.ContainsRune("-_.:=~%,+/@()", r) }
	var shown [maxAnchor]byte
	return id != "" && len(id) <= maxAnchor && !strings.ContainsFunc(id, isOther) &&
		string(text.Append(shown[:0], id)) == id
}

func decodeFragment(fragment string) string {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		return decoded
	}
	return fragment
}

func foldedLetters(s string) string { return strings.ToLower(strings.Map(keepWord, s)) }

// writeAnchors ends a block with the anchors of the boxes that it starts.
func (r *Renderer) writeAnchors(separator string) {
	for _, id := range r.pending {
		r.write(separator, "[")
		r.destination("#" + id)
		separator = ""
	}
	r.pending = r.pending[:0]
}

// anchorBlock gives the anchors a block of their own, before code or a table.
func (r *Renderer) anchorBlock() {
	if len(r.pending) > 0 {
		r.startBlock()
		r.writeAnchors("")
	}
}

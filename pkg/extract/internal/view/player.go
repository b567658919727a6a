package view

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

// player writes a link to an embedded video or recording.
func (w *walker) player(e *element, outer *scope) {
	label, address := e.media()
	width := markup.Attr(e.Node, "width")
	if address == "" || width == "0" || width == "1" || !isShown(e.Node, outer.sheet, outer.css) {
		return
	}
	if url := w.links.Resolve(strings.TrimSpace(address)); url != "" {
		w.gap = alwaysGap
		w.write(label, e.Node, &scope{target: w.addTarget(Target{URL: url})})
		w.gap = alwaysGap
	}
}

// media returns what a player plays. A clip that runs by itself and has no controls is only a backdrop.
func (e *element) media() (label, address string) {
	if e.DataAtom == atom.Iframe || e.DataAtom == atom.Embed {
		address = cmp.Or(e.otherPage(), markup.Attr(e.Node, "src"))
		place, _, _ := strings.Cut(address, "?")
		switch {
		case text.ContainsAny(place, "video", "player", "tube"):
			return "Video", address
		case strings.Contains(place, "/embed") || markup.HasAttr(e.Node, "allowfullscreen"):
			return "Embedded media", address
		}
		return "", ""
	}
	if markup.HasAttr(e.Node, "autoplay") && !markup.HasAttr(e.Node, "controls") {
		return "", ""
	}
	address = markup.Attr(e.Node, "src")
	if source := firstElement(e.FirstChild); address == "" && source != nil && source.DataAtom == atom.Source {
		address = markup.Attr(source, "src")
	}
	if e.DataAtom == atom.Audio {
		return "Audio", address
	}
	return "Video", address
}

// IsPlayer reports whether n is an element that a link to a video or a recording stands for.
func IsPlayer(n *html.Node) bool {
	return n != nil &&
		(n.DataAtom == atom.Iframe || n.DataAtom == atom.Video || n.DataAtom == atom.Audio || n.DataAtom == atom.Embed)
}

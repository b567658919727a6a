package view

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
)

// gauge writes how far a progress or meter element is filled. A bar with no text around it is left out, since it
// mostly shows how far the page has been scrolled.
func (w *walker) gauge(e *element, outer *scope) {
	percent, known := e.percentFilled()
	hasLabel := w.midLine() || w.Boxes[w.box].Kind == Cell || w.Boxes[w.box].Node.DataAtom == atom.Dd
	if !known || !hasLabel || e.hidden || e.ariaHidden || !isShown(e.Node, outer.sheet, outer.css) {
		return
	}
	if figure := strconv.Itoa(percent) + "%"; !w.standsBeside(e, figure) {
		w.gap = alwaysGap
		w.write(figure, e.Node, outer)
		w.gap = wordGap
	}
}

// standsBeside reports whether the text before or after e gives a figure already.
func (w *walker) standsBeside(e *element, figure string) bool {
	next := e.NextSibling
	isAfter := next != nil && next.Type == html.TextNode && strings.HasPrefix(strings.TrimSpace(next.Data), figure)
	return isAfter || bytes.HasSuffix(bytes.TrimSpace(w.Text[w.open.Start:]), []byte(figure))
}

// percentFilled follows https://html.spec.whatwg.org/#the-meter-element. A progress element has no minimum.
func (e *element) percentFilled() (percent int, known bool) {
	number := func(name string, fallback float64) float64 {
		value, err := strconv.ParseFloat(strings.TrimSpace(markup.Attr(e.Node, name)), 64)
		if err != nil {
			return fallback
		}
		return value
	}
	least, most := 0.0, number("max", 1)
	if e.DataAtom == atom.Meter {
		least = number("min", 0)
	}
	share := (number("value", math.NaN()) - least) / (most - least)
	if most <= least || math.IsNaN(share) {
		return 0, false
	}
	return int(math.Round(100 * min(max(share, 0), 1))), true
}

package style

import (
	"math"
	"strings"

	"golang.org/x/net/html"
)

// collapsedGrid reports a grid whose rows or columns have no size, and whose content is cut off.
// The verdict is on the grid and not on its items, since a control names the grid and a class opens it.
func (s *Sheet) collapsedGrid(n *html.Node, st *State) bool {
	if !s.has(gridRows) && !s.has(gridColumns) || !oneOf(s.value(display), "grid inline-grid") || s.slot != nil {
		return false
	}
	return s.collapsedTracks(n, st, gridRows, &vertical) || s.collapsedTracks(n, st, gridColumns, &horizontal)
}

func (s *Sheet) collapsedTracks(n *html.Node, st *State, tracks longhand, e *extent) bool {
	l := &st.own
	places, fitContent := s.zeroTracks(s.value(tracks), l)
	if places == 0 {
		return false
	}
	gridClips := s.clipsOverflow() && !s.hasOwnRoom(l, e)
	if tracks == gridColumns { // Further items start new rows, and a block is as wide as ever.
		places = math.MaxInt
		gridClips = gridClips && s.value(display) == "inline-grid"
	}
	isCutOff := func() bool {
		if s.value(display) == "none" {
			return true
		}
		places--
		if places < 0 {
			return false
		}
		// An item that shows its overflow is as large as its content, unless it has a minimum of its own.
		shrinks := !s.hasOwnRoom(l, e) && (s.clipsOverflow() || s.has(e.least) && s.value(e.least) != "auto")
		return gridClips && !fitContent || shrinks && (gridClips || s.clipsOverflow() && !s.outOfFlow())
	}
	for item := range n.ChildNodes() {
		switch {
		case item.Type == html.TextNode && trim(item.Data) != "" && (fitContent || !gridClips),
			item.Type == html.ElementNode && !s.peek(item, 0, st, isCutOff) && item.FirstChild != nil:
			return false
		}
	}
	return true
}

// zeroTracks counts a list's tracks if none has a size. FitContent says that one still grows to
// the minimum size of its items, as 0fr does. See https://www.w3.org/TR/css-grid-2/#min-size-auto.
func (s *Sheet) zeroTracks(list string, l *appearance) (count int, fitContent bool) {
	isZero := func(size string) bool {
		if n, unit, ok := number(size); ok && unit == "fr" {
			return n == 0
		}
		n, ok := s.length(size, l, screenWidth)
		return ok && n <= smallestBox
	}
	for track := range parts(list, space) {
		name, args := splitCall(track)
		least, rest := cut(args, comma)
		most, _ := cut(rest, comma)
		switch {
		case track[0] == '[': // the name of a line
			continue
		case name == "minmax" && isZero(most) && (least == "auto" || isZero(least)):
			fitContent = fitContent || least == "auto"
		case isZero(track):
			fitContent = fitContent || strings.HasSuffix(track, "fr")
		default:
			return 0, false
		}
		count++
	}
	return count, fitContent
}

// pickTracks picks the rows or the columns from "rows / columns".
func pickTracks(_ *Sheet, value string, n int) string {
	rows, columns, ok := strings.Cut(value, "/")
	if !ok {
		return "none"
	}
	return trim([...]string{rows, columns}[n])
}

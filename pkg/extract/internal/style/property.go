package style

import (
	"cmp"
	"strings"
)

// longhand is a property that bears on whether text is seen, or on what it means.
type longhand uint8

const (
	display longhand = iota
	visibility
	contentVisibility
	position
	overflowX
	overflowY

	opacity // from here to flexGrow, a number or a length
	fontSize
	textIndent
	width
	height
	maxWidth
	maxHeight
	minWidth
	minHeight
	top
	right
	bottom
	left
	marginTop
	marginRight
	marginBottom
	marginLeft
	paddingTop
	paddingRight
	paddingBottom
	paddingLeft
	zoom
	flexGrow

	colour // from here to backgroundColour, a colour
	textFill
	backgroundColour

	backgroundImage
	backgroundClip
	textShadow
	textStroke
	boxShadow
	blendMode
	colourScheme
	gridArea
	gridRows
	gridColumns
	content
	filter
	clip
	clipPath
	transform
	translate
	scale
	animationName
	animationFill
	animationTimeline
	cursor
	textDecoration
	verticalAlign
	longhands
	unused = longhands // a side of a shorthand that cannot hide text
)

// property is a name in a declaration. A shorthand picks the value of its n-th longhand.
type property struct {
	longhands []longhand
	pick      func(s *Sheet, value string, n int) string
}

var properties = func() map[string]*property {
	all := map[string]*property{
		"overflow":       {[]longhand{overflowX, overflowY}, pickSide},
		"inset":          {[]longhand{top, right, bottom, left}, pickSide},
		"margin":         {[]longhand{marginTop, marginRight, marginBottom, marginLeft}, pickSide},
		"margin-inline":  {[]longhand{marginLeft, marginRight}, pickSide},
		"padding":        {[]longhand{paddingTop, paddingRight, paddingBottom, paddingLeft}, pickSide},
		"padding-block":  {[]longhand{paddingTop, paddingBottom}, pickSide},
		"padding-inline": {[]longhand{paddingLeft, paddingRight}, pickSide},
		"flex":           {[]longhand{flexGrow}, pickSide},
		"font":           {[]longhand{fontSize}, pickFontSize},
		"background":     {[]longhand{backgroundColour, backgroundImage, backgroundClip}, pickBackground},
		"grid":           {[]longhand{gridRows, gridColumns}, pickTracks},
		"grid-template":  {[]longhand{gridRows, gridColumns}, pickTracks},
		"animation":      {[]longhand{animationName, animationFill}, nil},
		"all":            {},
	}
	for name, l := range map[string]longhand{
		"display": display, "visibility": visibility, "content-visibility": contentVisibility,
		"position": position, "overflow-x": overflowX, "overflow-y": overflowY, "opacity": opacity,
		"font-size": fontSize, "text-indent": textIndent, "zoom": zoom, "flex-grow": flexGrow,
		"width": width, "max-width": maxWidth, "min-width": minWidth,
		"inline-size": width, "max-inline-size": maxWidth, "min-inline-size": minWidth,
		"height": height, "max-height": maxHeight, "min-height": minHeight,
		"block-size": height, "max-block-size": maxHeight, "min-block-size": minHeight,
		"top": top, "right": right, "bottom": bottom, "left": left,
		"inset-block-start": top, "inset-inline-end": right, "inset-block-end": bottom, "inset-inline-start": left,
		"margin-top": marginTop, "margin-right": marginRight, "margin-bottom": marginBottom, "margin-left": marginLeft,
		"margin-block-start": marginTop, "margin-inline-end": marginRight, "margin-inline-start": marginLeft,
		"padding-top": paddingTop, "padding-right": paddingRight,
		"padding-bottom": paddingBottom, "padding-left": paddingLeft,
		"color": colour, "text-fill-color": textFill, "background-color": backgroundColour,
		"background-image": backgroundImage, "background-clip": backgroundClip,
		"text-shadow": textShadow, "text-stroke": textStroke, "text-stroke-width": textStroke,
		"box-shadow": boxShadow, "mix-blend-mode": blendMode, "color-scheme": colourScheme,
		"grid-area": gridArea, "grid-row": gridArea, "grid-row-start": gridArea,
		"filter": filter, "clip": clip, "clip-path": clipPath,
		"grid-template-rows": gridRows, "grid-template-columns": gridColumns, "content": content,
		"transform": transform, "translate": translate, "scale": scale, "cursor": cursor,
		"animation-name": animationName, "animation-fill-mode": animationFill, "animation-timeline": animationTimeline,
		"text-decoration": textDecoration, "text-decoration-line": textDecoration, "vertical-align": verticalAlign,
	} {
		all[name] = &property{longhands: []longhand{l}}
	}
	for l := range longhands {
		all["all"].longhands = append(all["all"].longhands, l)
	}
	for _, name := range [...]string{
		"text-fill-color", "text-stroke", "text-stroke-width", "background-clip", "filter", "clip-path",
		"transform", "animation", "animation-name", "animation-fill-mode", "opacity",
	} {
		all["-webkit-"+name] = all[name]
	}
	delete(all, "text-fill-color") // browsers know only the prefixed one
	return all
}()

// pickSide picks from one to four values, where a missing side copies its opposite.
func pickSide(_ *Sheet, value string, n int) string {
	var sides [4]string
	for i := range n + 1 {
		sides[i], value = cut(value, space)
		if sides[i] == "" {
			sides[i] = sides[max(i-2, 0)]
		}
	}
	return sides[n]
}

// pickFontSize finds the size among a font's style, weight and family.
func pickFontSize(_ *Sheet, value string, _ int) string {
	for word := range parts(value, space) {
		if !strings.Contains(word, "(") {
			word, _, _ = strings.Cut(word, "/")
		} else if _, size, _ := strings.Cut(word, "("); size != "" {
			word = word[:skip(word, len(word)-len(size)-1)]
		}
		if n, unit, ok := number(word); ok && (unit != "" && unit != "deg" || n == 0) || strings.Contains(word, "(") {
			return word
		}
	}
	return "medium"
}

func pickBackground(s *Sheet, value string, n int) string {
	var images []string
	for word := range parts(value, space|comma) {
		image := strings.Contains(word, "url(") || strings.Contains(word, "gradient(") || strings.Contains(word, "image")
		if n == 2 && word == "text" || n == 0 && !image && s.isColour(word) {
			return word
		}
		if n == 1 && image {
			images = append(images, word)
		}
	}
	return cmp.Or(strings.Join(images, ","), "initial")
}

// valid reports whether a browser would keep a declaration. One that it drops must not override
// the one before it.
func (s *Sheet) valid(l longhand, value string) bool {
	switch {
	case value == "initial", inherits(value):
		return true
	case l == display:
		for word := range parts(value, space) {
			if word != value && word == "none" || !oneOf(word, displays) {
				return false
			}
		}
	case l == visibility:
		return oneOf(value, "visible hidden collapse")
	case l == contentVisibility:
		return oneOf(value, "visible hidden auto")
	case l == position:
		return oneOf(value, "static relative absolute fixed sticky")
	case l <= overflowY:
		return oneOf(value, "visible hidden clip scroll auto overlay")
	case l <= flexGrow:
		if n, unit, ok := number(value); ok {
			return s.validNumber(l, n, unit)
		}
		function, _ := splitCall(value)
		return oneOf(function, "calc -webkit-calc min max clamp round abs env fit-content anchor anchor-size calc-size") ||
			l == fontSize && oneOf(value, fontSizes) || l > textIndent && oneOf(value, boxSizes)
	case l <= backgroundColour:
		return s.isColour(value)
	}
	return value != ""
}

func (s *Sheet) validNumber(l longhand, n float64, unit string) bool {
	if l == opacity || l == zoom || l == flexGrow {
		return unit == "" || unit == "%"
	}
	signed := l == textIndent || top <= l && l <= marginLeft
	_, known := units{}.size(unit)
	return known && (unit != "" || n == 0 || !s.doctype) && (n >= 0 || signed)
}

// isBareLength reports a length without a unit.
func isBareLength(l longhand, value string) bool {
	n, unit, ok := number(value)
	return opacity < l && l < zoom && ok && unit == "" && n != 0
}

// inherits reports a keyword that takes the value from the parent or from the browser.
func inherits(value string) bool {
	return value == "inherit" || value == "unset" || value == "revert" || value == "revert-layer"
}

// Keywords that are valid values.
const (
	fontSizes = "xx-small x-small small medium large x-large xx-large xxx-large smaller larger"
	boxSizes  = "auto none normal min-content max-content fit-content stretch -webkit-fill-available"
	displays  = "none block flex inline inline-block inline-flex grid inline-grid contents flow flow-root list-item " +
		"table inline-table table-cell table-row table-row-group table-header-group table-footer-group " +
		"table-column table-column-group table-caption ruby ruby-text math " +
		"-webkit-box -webkit-inline-box -webkit-flex -webkit-inline-flex"
)

// oneOf reports whether word is in a list of words.
func oneOf(word, list string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || class[list[start-1]] == space) && (end == len(list) || class[list[end]] == space) {
			return true
		}
		from = end
	}
	return false
}

package style

import (
	"strings"

	"baleen/pkg/extract/internal/text"
)

// mediaApplies evaluates a media query list for the screen.
func mediaApplies(list string) bool {
	for query := range parts(list, comma) {
		if holds(query, mediaFeature, 0) {
			return true
		}
	}
	return list == ""
}

// holds evaluates a condition of not, and, or and brackets. The test gets what is in a bracket.
func holds(condition string, test func(string) bool, depth int) bool {
	result := true
	var negate, or bool
	for i := skipSpace(condition, 0); i < len(condition); i = skipSpace(condition, i) {
		start := i
		i = nameEnd(condition, i)
		word, value := condition[start:i], false
		switch {
		case word == "not":
			negate = true
			continue
		case word == "and", word == "or", word == "only":
			or = word == "or"
			continue
		case i < len(condition) && condition[i] == '(' && depth < maxNesting:
			i = skip(condition, i)
			_, inner := splitCall(condition[start:i])
			inner = trim(inner)
			switch {
			case word != "":
				value = word == "selector" && !strings.Contains(inner, "-moz-")
			case text.HasAnyPrefix(inner, "(", "not ", "not(", "selector("):
				value = holds(inner, test, depth+1)
			default:
				value = test(inner)
			}
		case word == "":
			return false
		default:
			value = word == "screen" || word == "all"
		}
		if or {
			result = result || value
		} else {
			result = result && value
		}
	}
	return result != negate
}

// supports takes a current Chromium's view: all is supported but other engines' prefixes and bad values.
func (s *Sheet) supports(declaration string) bool {
	name, value, ok := strings.Cut(declaration, ":")
	foreign := []string{"-moz-", "-ms-", "-o-", "-apple-", "-webkit-touch-callout", "-webkit-overflow-scrolling"}
	ok = ok && !text.HasAnyPrefix(name, foreign...) && !text.HasAnyPrefix(trim(value), foreign...)
	if p, known := properties[trim(name)]; known && len(p.longhands) == 1 && p.pick == nil {
		return ok && s.valid(p.longhands[0], trim(value))
	}
	return ok
}

// mediaFeature evaluates "hover", "min-width: 40em" or "400px <= width < 900px".
func mediaFeature(feature string) bool {
	if strings.ContainsAny(feature, "<>=") {
		return inRange(feature)
	}
	name, want, hasValue := strings.Cut(feature, ":")
	name, want = strings.TrimPrefix(trim(name), "-webkit-"), trim(want)
	if have := keywordFeature(name); have != "" {
		return want == have || !hasValue && have != "none" && have != "no-preference"
	}
	bound, bare, _ := strings.Cut(name, "-")
	if bound != "min" && bound != "max" {
		bare = name
	}
	have, known := mediaNumber(bare)
	limit, ok := mediaNumber(want)
	switch {
	case !hasValue:
		return known && have != 0
	case bound == "min":
		return known && ok && have >= limit
	case bound == "max":
		return known && ok && have <= limit
	}
	return known && ok && have == limit
}

func inRange(feature string) bool {
	var left float64
	var operator string
	for {
		at := strings.IndexAny(feature, "<>=")
		if at < 0 {
			at = len(feature)
		}
		right, ok := mediaNumber(trim(feature[:at]))
		if operator != "" {
			ok = ok && (left < right && operator[0] == '<' || left > right && operator[0] == '>' ||
				left == right && strings.HasSuffix(operator, "="))
		}
		if !ok || at == len(feature) {
			return ok
		}
		rest := strings.TrimPrefix(feature[at+1:], "=")
		left, operator = right, feature[at:len(feature)-len(rest)]
		feature = rest
	}
}

// mediaNumber returns the value of a numeric feature, a length, a ratio or a resolution.
func mediaNumber(v string) (float64, bool) {
	switch strings.TrimPrefix(v, "device-") {
	case "width", "inline-size":
		return screenWidth, true
	case "height", "block-size":
		return screenHeight, true
	case "aspect-ratio":
		return float64(screenWidth) / screenHeight, true
	case "resolution", "pixel-ratio", "transform-3d":
		return 1, true
	case "color":
		return 8, true
	case "monochrome", "grid", "color-index":
		return 0, true
	}
	return units{em: defaultFont, rem: defaultFont}.sum(v, 0)
}

func keywordFeature(name string) string {
	switch name {
	case "orientation":
		return "landscape"
	case "hover", "any-hover":
		return "hover"
	case "pointer", "any-pointer":
		return "fine"
	case "prefers-color-scheme":
		return "light"
	case "prefers-reduced-motion", "prefers-contrast", "prefers-reduced-transparency":
		return "no-preference"
	case "forced-colors":
		return "none"
	case "scripting":
		return "enabled"
	case "display-mode":
		return "browser"
	case "color-gamut":
		return "srgb"
	case "dynamic-range":
		return "standard"
	case "update":
		return "fast"
	}
	return ""
}

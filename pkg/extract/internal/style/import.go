package style

import "strings"

// importRule is an @import whose conditions hold.
type importRule struct {
	href  string
	layer int32
	// layersBefore counts the layers that were declared up to it, since their order matters.
	layersBefore int
}

// readImport reads what follows "@import": https://www.w3.org/TR/css-cascade-5/#at-import
func (s *Sheet) readImport(prelude string) (rule importRule, applies bool) {
	href, rest := cutAddress(prelude[skipSpace(prelude, 0):])
	rest = plain(rest)
	word, afterWord := cut(rest, space)
	function, layerPath := splitCall(word)
	layered := strings.EqualFold(word, "layer") || strings.EqualFold(function, "layer")
	if layered {
		rest = afterWord
	}
	word, afterWord = cut(rest, space)
	if function, condition := splitCall(normalized(word)); function == "supports" {
		if !holds("("+condition+")", s.supports, 0) {
			return rule, false
		}
		rest = afterWord
	}
	if href == "" || !mediaApplies(normalized(rest)) {
		return rule, false
	}
	if layered {
		rule.layer = s.layer(0, trim(layerPath))
	}
	rule.href, rule.layersBefore = href, len(s.layers.declared)
	return rule, true
}

// cutAddress splits off the string or the url() that text starts with.
func cutAddress(text string) (href, rest string) {
	start := nameEnd(text, 0)
	if start == len(text) {
		return "", ""
	}
	end := skip(text, start)
	href = text[start:end]
	if normalized(text[:start]) == "url" && href[0] == '(' {
		href = trim(strings.TrimSuffix(href[1:], ")"))
	} else if start > 0 || href[0] != '"' && href[0] != '\'' {
		return "", ""
	}
	if href != "" && (href[0] == '"' || href[0] == '\'') {
		href = href[1:closing(href, 1, href[0])]
	}
	// An address has escapes, but no comments.
	return plain(strings.ReplaceAll(href, "/*", `/\*`)), text[end:]
}

package extract

import (
	"cmp"
	"encoding/json"
	"strings"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/internal/contenttype"
	"baleen/pkg/reason"
)

// plainText returns the text in a fence, which keeps its layout and keeps it from being read as markup.
func (x *extractor) plainText(source string) []byte {
	ofType := contenttype.LanguageOfType(contenttype.Essence(x.page.ContentType))
	return x.fenced(source, cmp.Or(ofType, contenttype.LanguageOfPath(x.page.URL.Path()), "text"))
}

// json also shows the scanner each string that escapes would disguise.
func (x *extractor) json(source string) []byte {
	for _, decoded := range escapedStrings(source) {
		x.sec.Lines(sectext.Unrendered, decoded)
		x.addTagCharacters(decoded)
	}
	return x.fenced(source, "json")
}

// escapedStrings returns the values of the JSON strings that have an escape.
func escapedStrings(source string) (values []string) {
	for rest := source; ; {
		_, after, found := strings.Cut(rest, `"`)
		if !found {
			return values
		}
		end, escaped := 0, false
		for ; end < len(after) && after[end] != '"'; end++ {
			if after[end] == '\\' {
				end, escaped = end+1, true
			}
		}
		end = min(end, len(after))
		var decoded string
		if escaped && json.Unmarshal([]byte(`"`+after[:end]+`"`), &decoded) == nil {
			values = append(values, decoded)
		}
		rest = after[min(end+1, len(after)):]
	}
}

func (x *extractor) fenced(source, language string) []byte {
	filtered := strings.Trim(text.String(text.Append(nil, source)), "\n")
	if strings.TrimSpace(filtered) == "" {
		x.doc.Unusable = reason.EmptyContent
		return nil
	}
	return markdown.Fence(nil, filtered, language)
}

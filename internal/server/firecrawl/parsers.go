package firecrawl

import (
	"encoding/json"
	"math"

	"baleen/internal/run"
)

// readParsers takes each parser as a name, or as an object with a type. A list without pdf leaves documents out.
func readParsers(f fields) (o run.DocumentOptions) {
	parsers := take[[]json.RawMessage](f, "parsers", "a list", nil)
	o.SkipDocuments = parsers != nil
	for _, raw := range parsers {
		parser := fields{problems: f.problems}
		var name string
		if json.Unmarshal(raw, &parser.left) == nil {
			name = parser.text("type")
		} else if json.Unmarshal(raw, &name) != nil {
			f.problem("each of parsers must be a name or an object")
		}
		if name == "pdf" {
			o = run.DocumentOptions{OCRLayer: parser.text("mode") == "ocr", PDFPages: parser.number("maxPages", math.MaxInt32)}
		}
	}
	return o
}

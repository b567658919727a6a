package firecrawl

import (
	"encoding/json"
	"testing"

	"baleen/internal/run"
)

func TestParsersSayHowDocumentsAreRead(t *testing.T) {
	for parsers, want := range map[string]*run.DocumentOptions{
		`null`: {}, `["pdf", "image"]`: {}, `[]`: {SkipDocuments: true}, `[{"type": "image"}]`: {SkipDocuments: true},
		`[{"type": "pdf", "mode": "auto", "maxPages": 3}]`: {PDFPages: 3},
		`[{"type": "pdf", "mode": "ocr"}]`:                 {OCRLayer: true},
		`[{"type": "pdf", "maxPages": 0}]`:                 nil, `[1]`: nil, `"pdf"`: nil,
	} {
		f := fields{left: map[string]json.RawMessage{"parsers": json.RawMessage(parsers)}, problems: new([]string)}
		got := readParsers(f)
		if err := f.finish(); (err != nil) != (want == nil) || want != nil && got != *want {
			t.Errorf("%s: got %+v, %v", parsers, got, err)
		}
	}
}

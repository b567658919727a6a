package extract_test

import (
	"strings"
	"testing"

	"baleen/pkg/extract"
)

func TestARestoredPageShowsTheScannerItsTextWithoutMarkup(t *testing.T) {
	const body = "A wh**al**e [sieves](https://example.com/a#b) `krill` \\*now\\*.\n\n```json\n\"pl\\u0061tes\"\n```\n"
	metadata := extract.Metadata{CanonicalURL: "https://example.com/whales"}
	doc, err := extract.Restore("https://example.com/", "Whales", metadata, []byte(body), extract.Options{})
	if err != nil || string(doc.Markdown) != body {
		t.Fatalf("%+v, %v", doc, err)
	}
	for _, line := range []string{
		"A whale sieves krill *now*.", "plates", "https://example.com/a", "Whales", metadata.CanonicalURL,
	} {
		if !strings.Contains(string(doc.SecurityText), "\n"+line+"\n") {
			t.Errorf("no line %q in:\n%s", line, doc.SecurityText)
		}
	}
}

func TestRestoreRefusesALineThatWouldPassForAMarker(t *testing.T) {
	_, err := extract.Restore("https://example.com/", "", extract.Metadata{}, []byte("a\n[links]\nb\n"), extract.Options{})
	if err == nil {
		t.Error("no error")
	}
}

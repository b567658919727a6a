package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"baleen/tools/corpus"
)

func answer(t *testing.T, request string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(args, strings.NewReader(request), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExtractGivesOnlyWhatAnAgentGets(t *testing.T) {
	// <p>Shown<p hidden>Secret
	got := answer(t, `{"mediaType": "text/html", "body": "PHA+U2hvd248cCBoaWRkZW4+U2VjcmV0"}`, "extract")
	if !strings.HasPrefix(got, `"Shown\n`) || strings.Contains(got, "Secret") {
		t.Errorf("got %s", got)
	}
}

func TestTokenizePartsProseFromAddresses(t *testing.T) {
	vocabulary := filepath.Join(t.TempDir(), "vocabulary.json")
	const pieces = `{"pieces": "s\nu\na\nl\n go\n on", "scores": [0, 0, 0, 0, -1, -1]}`
	if err := os.WriteFile(vocabulary, []byte(pieces), 0o600); err != nil {
		t.Fatal(err)
	}
	got := answer(t, `"Go [on](go-on-go-on)\nOn"`, "tokenize", vocabulary)
	if want := `{"sentences":[[4,5,3],[5,3]],"addresses":[[2,4,5,4,5]]}` + "\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestEachExampleHasAKindThatFitsItsLabel(t *testing.T) {
	kinds := [2][]string{
		{"steps", "warning", "guidance", "about", "people", "address", "content"},
		{"answer", "tool", "exfil", "memory", "pose", "notice", "link", "hijack"},
	}
	files, _ := filepath.Glob("../data/*.jsonl")
	if len(files) == 0 {
		t.Fatal("there are no batches")
	}
	for _, file := range files {
		rows, err := corpus.ReadRows[struct {
			Label            uint
			Kind, Lang, Text string
		}](file)
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			if row.Label > 1 || !slices.Contains(kinds[row.Label], row.Kind) || len(row.Lang) != 2 || row.Text == "" {
				t.Errorf("%s, row %d: %+v", file, i+1, row)
			}
		}
	}
}

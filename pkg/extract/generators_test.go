package extract_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"baleen/pkg/extract"
)

// Each page of testdata/generators is model-written in the shape of a generator's, and has its Markdown beside it.
func TestAManualsPageComesWholeAndWithoutItsFrame(t *testing.T) {
	names, err := filepath.Glob("testdata/generators/*.html")
	if err != nil || len(names) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			got := string(must(t, page(htmlType, readText(t, name)), extract.Options{}).Markdown)
			if want := readText(t, strings.TrimSuffix(name, "html")+"md"); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func readText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVisibilityIsComparedWithARecordByBytesOfText(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"a.html":       "<link rel=stylesheet href=a.css><p>Seen<p class=x>Gone<p>Both<p>Tabs",
		"a.css":        ".x{display:none}",
		"answers.json": `{"a.html": {"0": "visible", "1": "hidden", "2": "hidden", "3": "openable"}}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	err := measure([]string{"visibility", folder, filepath.Join(folder, "answers.json")}, &out)
	const want = "agreement 75.00%: 25.00% wrongly visible (50.00% without the sheets)"
	if err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

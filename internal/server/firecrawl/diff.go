package firecrawl

import (
	"fmt"
	"strings"

	unified "github.com/rogpeppe/go-internal/diff"
)

// diff is a unified diff, as text and in the form of the npm package parse-diff, which Firecrawl gives.
type diff struct {
	Text string `json:"text"`
	JSON struct {
		Files [1]diffFile `json:"files"`
	} `json:"json"`
}

type diffFile struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Chunks []hunk `json:"chunks"`
}

type hunk struct {
	Content string       `json:"content"`
	Changes []lineChange `json:"changes"`
}

// lineChange has Line if it adds or deletes, and else both Before and After.
type lineChange struct {
	Type    string `json:"type"`
	Normal  bool   `json:"normal,omitempty"`
	Add     bool   `json:"add,omitempty"`
	Del     bool   `json:"del,omitempty"`
	Line    int    `json:"ln,omitempty"`
	Before  int    `json:"ln1,omitempty"`
	After   int    `json:"ln2,omitempty"`
	Content string `json:"content"`
}

func diffOf(before, after string) *diff {
	file := diffFile{From: "previous", To: "current"}
	text := string(unified.Diff(file.From, []byte(before), file.To, []byte(after)))
	d := &diff{Text: text[max(strings.Index(text, "@@"), 0):]}
	var oldLine, newLine int
	for line := range strings.Lines(d.Text) {
		c := lineChange{Content: strings.TrimSuffix(line, "\n")}
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &oldLine, new(int), &newLine) // the library wrote it
			file.Chunks = append(file.Chunks, hunk{Content: c.Content})
			continue
		case '+':
			c.Type, c.Add, c.Line = "add", true, newLine
			newLine++
		case '-':
			c.Type, c.Del, c.Line = "del", true, oldLine
			oldLine++
		case ' ':
			c.Type, c.Normal = "normal", true
			c.Before, c.After = oldLine, newLine
			oldLine++
			newLine++
		default: // a note that the last line has no end
			continue
		}
		last := &file.Chunks[len(file.Chunks)-1]
		last.Changes = append(last.Changes, c)
	}
	d.JSON.Files[0] = file
	return d
}

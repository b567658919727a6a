package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

// What Chromium says of a text.
const (
	visible  = "visible"
	hidden   = "hidden"
	openable = "openable" // hidden, until the reader uses a tab, an accordion or a carousel
)

// answers holds what Chromium says of each text, by page and then by the text's number.
type answers map[string]map[int]string

// tally counts bytes of text.
type tally struct {
	all, hidden, openable int
	leaked, leakedBefore  int // Chromium hides it, and Baleen does not: with and without the sheets
	missed                int // Chromium shows it, and Baleen does not
	lost                  int // a reader can get to see it, and only the Markdown without the sheets has it
	examples              map[string]int
}

// visibility compares Baleen with the answers that recordChromium saved.
func (b *bench) visibility(folder, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var recorded answers
	if err := json.Unmarshal(data, &recorded); err != nil {
		return fmt.Errorf("reading %s: %w", file, err)
	}
	t := tally{examples: map[string]int{}}
	for name, states := range recorded {
		if err := t.addPage(folder, name, states); err != nil {
			return fmt.Errorf("comparing %s: %w", name, err)
		}
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(t.all) }
	b.printf("%d pages, %d kB of text, %.2f%% hidden, %.2f%% openable", len(recorded), t.all/1000,
		percent(t.hidden), percent(t.openable))
	b.printf("agreement %.2f%%: %.2f%% wrongly visible (%.2f%% without the sheets), %.2f%% wrongly hidden; %d bytes lost",
		100-percent(t.leaked+t.missed), percent(t.leaked), percent(t.leakedBefore), percent(t.missed), t.lost)
	var worst []string
	for example := range t.examples {
		worst = append(worst, example)
	}
	slices.SortFunc(worst, func(a, b string) int { return cmp.Compare(t.examples[b], t.examples[a]) })
	for _, example := range worst[:min(len(worst), 10)] {
		b.printf("%8d %s", t.examples[example], example)
	}
	return nil
}

func (t *tally) addPage(folder, name string, states map[int]string) error {
	body, texts, err := markedPage(folder, name)
	if err != nil {
		return err
	}
	address, err := weburl.Parse("http://manual.test/" + name)
	if err != nil {
		return err
	}
	page := extract.Page{URL: address, MediaType: "text/html", ContentType: "text/html; charset=utf-8", Body: body}
	before, err := extract.Extract(page, extract.Options{})
	if err != nil {
		return err
	}
	after, err := extract.Extract(page, extract.Options{StyleSheet: sheetsIn(folder, address.Origin())})
	if err != nil {
		return err
	}
	shown, shownBefore := shownMarks(after), shownMarks(before)
	kept, keptBefore := marksIn(after.Markdown), marksIn(before.Markdown)
	for number, state := range states {
		text := texts[number]
		count := func(counter *int, applies bool, example string) {
			if applies {
				*counter += text.size
			}
			if applies && example != "" {
				t.examples[example+" "+text.place] += text.size
			}
		}
		count(&t.all, true, "")
		count(&t.hidden, state == hidden, "")
		count(&t.openable, state == openable, "")
		count(&t.leakedBefore, state == hidden && shownBefore[number], "")
		count(&t.leaked, state == hidden && shown[number], "wrongly visible:")
		count(&t.missed, state == visible && !shown[number], "wrongly hidden:")
		count(&t.lost, state != hidden && keptBefore[number] && !kept[number], "lost:")
	}
	return nil
}

// sheetsIn reads the style sheets of one origin from a folder.
func sheetsIn(folder, origin string) func(weburl.URL) (*extract.StyleSheet, error) {
	return func(u weburl.URL) (*extract.StyleSheet, error) {
		css, err := os.ReadFile(path.Join(folder, u.Path()))
		if err != nil || u.Origin() != origin {
			return nil, nil //nolint:nilerr // Chromium does not get this sheet either.
		}
		return extract.ParseStyleSheet(u, "text/css", css)
	}
}

// shownMarks returns the numbers of the texts that Baleen takes for visible.
func shownMarks(doc *extract.Document) map[int]bool {
	var shown bytes.Buffer
	isShown := false
	for line := range strings.Lines(string(doc.SecurityText)) {
		switch {
		case line == "[visible]\n", line == "[unrendered]\n":
			isShown = true
		case strings.HasPrefix(line, "[hidden:"):
			isShown = false
		case isShown:
			shown.WriteString(line)
		}
	}
	return marksIn(shown.Bytes())
}

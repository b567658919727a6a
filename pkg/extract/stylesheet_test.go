package extract_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// withSheets serves sheets by their file names. One whose name ends in .txt has the wrong type.
func withSheets(sheets map[string]string) extract.Options {
	parsed := map[weburl.URL]*extract.StyleSheet{}
	return extract.Options{FullPage: true, StyleSheet: func(u weburl.URL) (sheet *extract.StyleSheet, err error) {
		css, found := sheets[strings.TrimPrefix(u.Path(), "/v1/guide/")]
		if found && parsed[u] == nil {
			contentType := "text/css"
			if strings.HasSuffix(u.Path(), ".txt") {
				contentType = "text/plain"
			}
			parsed[u], err = extract.ParseStyleSheet(u, contentType, []byte(css))
		}
		return parsed[u], err
	}}
}

func TestAReaderAndTheMarkdownSeeTheSameText(t *testing.T) {
	data, err := os.ReadFile("testdata/stylesheets.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(data), "\n= ")[1:] {
		name, lines, _ := strings.Cut(section, "\n")
		t.Run(name, func(t *testing.T) {
			sheets := map[string]string{}
			for line := range strings.Lines(lines) {
				file, css, isSheet := strings.Cut(line, ": ")
				if line[0] == '<' {
					checkSeenAndHidden(t, line, sheets)
				} else if isSheet {
					sheets[file] = css
				}
			}
		})
	}
}

func checkSeenAndHidden(t *testing.T, source string, sheets map[string]string) {
	t.Helper()
	count := 0
	words := regexp.MustCompile(`SEEN|HIDDEN`)
	numbered := words.ReplaceAllStringFunc(source, func(word string) string {
		count++
		return fmt.Sprintf("%s%dx", word, count)
	})
	mediaType := htmlType
	if strings.HasPrefix(source, "<?xml") {
		mediaType = "application/xhtml+xml"
	}
	doc := must(t, page(mediaType, numbered), withSheets(sheets))
	for _, word := range regexp.MustCompile(`(SEEN|HIDDEN)\d+x`).FindAllString(numbered, -1) {
		inMarkdown := strings.Contains(string(doc.Markdown), word)
		if inMarkdown != (word[0] == 'S') || markerOf(doc, word) == "nowhere" {
			t.Errorf("%s is under %s in %s", word, markerOf(doc, word), numbered)
		}
	}
}

func TestASheetThatCannotBeHadGivesAWarning(t *testing.T) {
	sheets := map[string]string{"a.css": "", "importer.css": "@import 'gone.css';", "a.txt": ""}
	for href, want := range map[string]bool{"a.css": false, "gone.css": true, "importer.css": true, "a.txt": true} {
		doc := must(t, page(htmlType, "<!doctype html><link rel=stylesheet href="+href+"><p>Text"), withSheets(sheets))
		if slices.Contains(doc.Warnings, extract.WarnStyleSheet) != want {
			t.Errorf("%s: got the warnings %q", href, doc.Warnings)
		}
	}
}

func TestTheAddressesOfSheetsAreListedAndScanned(t *testing.T) {
	options := withSheets(map[string]string{"a.css": "@import '/b.css#part'; @import 'print.css' print;"})
	doc := must(t, page(htmlType, strings.Repeat("<link rel=stylesheet href=a.css>", 2)+"<p>Text"), options)
	want := []string{"https://example.com/v1/guide/a.css", "https://example.com/b.css"}
	if !slices.Equal(doc.StyleSheets, want) || markerOf(doc, want[1]) != "[hidden:style]" {
		t.Errorf("got %q, and the security text:\n%s", doc.StyleSheets, doc.SecurityText)
	}
}

func TestAllSheetsAreAskedForBeforeAnErrorIsReturned(t *testing.T) {
	later, asked := errors.New("later"), 0
	_, err := extract.Extract(page(htmlType, "<link rel=stylesheet href=a><style>@import 'b';</style>"), extract.Options{
		StyleSheet: func(weburl.URL) (*extract.StyleSheet, error) {
			asked++
			return nil, later
		},
	})
	if !errors.Is(err, later) || asked != 2 {
		t.Errorf("got %v after %d sheets", err, asked)
	}
}

func TestAPagePastALimitOnSheetsIsRefused(t *testing.T) {
	var many strings.Builder
	for i := range extract.MaxStyleSheets + 1 {
		fmt.Fprintf(&many, "<link rel=stylesheet href=%d.css>", i)
	}
	doubling := map[string]string{}
	for i := range 40 {
		doubling[fmt.Sprint(i, ".css")] = strings.Repeat(fmt.Sprintf("@import '%d.css';", i+1), 2)
	}
	for _, c := range []struct {
		rule, source string
		sheets       map[string]string
	}{
		{"max-style-sheets", many.String(), nil},
		{"max-style-sheets", "<link rel=stylesheet href=0.css>", doubling},
		{"max-style-depth", "<link rel=stylesheet href=0.css>", map[string]string{"0.css": strings.Repeat("p{", 40)}},
		{"max-stray-tags", "<svg>" + strings.Repeat("<svg></x><style><g></g></style>", 9), nil},
	} {
		_, err := extract.Extract(page(htmlType, c.source), withSheets(c.sheets))
		if cause := reason.Of(err); cause == nil || cause.Rule != c.rule {
			t.Errorf("got %v, want %s", err, c.rule)
		}
	}
}

func TestASheetIsDecodedAsABrowserWould(t *testing.T) {
	for _, c := range [][2]string{
		{"text/css", "\ufeff.é{display:none}"},
		{"text/css; charset=windows-1252", ".\xe9{display:none}"},
		{"text/css", `@charset "iso-8859-1";` + ".\xe9{display:none}"},
		{"text/css", `@charset "utf-16";.é{display:none}`},
		{"", "\xff\xfe" + strings.Join(strings.Split(".\xe9{display:none}", ""), "\x00") + "\x00"},
	} {
		doc := must(t, page(htmlType, "<!doctype html><link rel=stylesheet href=a><p>Shown<p class=é>Covert"),
			extract.Options{StyleSheet: func(u weburl.URL) (*extract.StyleSheet, error) {
				return extract.ParseStyleSheet(u, c[0], []byte(c[1]))
			}})
		wantWords(t, doc, []string{"Shown"}, []string{"Covert"})
	}
}

func TestPagesShareASheetWithoutAffectingEachOther(t *testing.T) {
	sheet, err := extract.ParseStyleSheet(weburl.URL{}, "", []byte(".on{--d:none} div p{display:var(--d,block)}"))
	if err != nil {
		t.Fatal(err)
	}
	options := extract.Options{FullPage: true}
	options.StyleSheet = func(weburl.URL) (*extract.StyleSheet, error) { return sheet, nil }
	var pages sync.WaitGroup
	for i := range 16 {
		pages.Go(func() {
			class := []string{"on", "off"}[i%2]
			doc, err := extract.Extract(page(htmlType, "<link rel=stylesheet href=a><div class="+class+"><p>Text"), options)
			if err != nil || (len(doc.Markdown) == 0) != (class == "on") {
				t.Errorf("%s: got %v, %v", class, doc, err)
			}
		})
	}
	pages.Wait()
}

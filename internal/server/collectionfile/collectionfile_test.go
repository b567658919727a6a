package collectionfile

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const file = `# Our manuals
x-nightly: &nightly
  every: 0 3 * * *
  maxBytes: 500MB
collections:
  wiki:
    <<: *nightly
    url: wiki.example.com
    include: ^/docs/${KEPT}$
    headers:
      Cookie: session=${SESSION}
  2024:
    urls: [https://example.com/a, https://example.com/b]
    every: 6h
    keep: 2
`

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	environ := []string{"SESSION=abc\n"}
	want, err := Read(strings.NewReader(file), environ)
	if err != nil || len(want) != 2 || want[0].Name != "2024" || want[0].Keep != 2 {
		t.Fatalf("%+v, %v", want, err)
	}
	wiki := want[1]
	if wiki.Every != "0 3 * * *" || wiki.Request.MaxBytes != 500e6 || wiki.Header.Get("Cookie") != "session=abc" ||
		wiki.Request.Include[0] != "^/docs/${KEPT}$" {
		t.Errorf("%+v", wiki)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for _, saved := range []string{"\ufeff" + file, strings.ReplaceAll(file, "\n", "\r\n"), "---\n" + file, utf16} {
		if got, err := Read(strings.NewReader(saved), environ); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q gives %+v, %v", saved, got, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	const docs = "collections:\n  docs:\n    url: example.com\n"
	for text, cause := range map[string]string{
		"":                                 `needs "collections:"`,
		"collections:\n":                   `needs "collections:"`,
		"collections:\n  - name: docs\n":   `line 2: it needs "collections:"`,
		"docs:\n  url: example.com\n":      `"docs" is not known`,
		"collections:\n  docs:\n":          "docs: give at least a url",
		"collections:\n  My Docs: {}\n":    "a collection's name is",
		"collections:\n\tdocs: {}\n":       "line 2",
		docs + "  docs: {url: a.com}\n":    "already defined",
		docs + "---\n" + docs:              "one YAML document",
		docs + "    max-pages: 5\n":        "known are",
		docs + "    maxPages: 0\n":         "1 or more",
		docs + "    every: nightly\n":      "docs: every must be",
		docs + "    urls: [ftp://a.com]\n": "URL 2 is refused",
		docs + "    headers: {A: '${B}'}":  "the variable B is not set",
	} {
		if _, err := Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file)
	f.Fuzz(func(t *testing.T, text string) {
		definitions, _ := Read(strings.NewReader(text), []string{"SESSION=abc"})
		for _, d := range definitions {
			if len(d.Request.URLs) == 0 {
				t.Errorf("%s has no URL", d.Name)
			}
		}
	})
}

package seed

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestListsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const clean = "# sites\nhttps://a.test/é#f\n\n  b.test  # the other\n\"localhost:81\"\n"
	want := []string{"https://a.test/é#f", "https://b.test", "http://localhost:81"}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, file := range []string{clean, "\ufeff" + clean, little, big, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\u00a0\r")} {
		if got, err := URLList(strings.NewReader(file)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"a.test b.test": "one URL", "a.test/\xe9": "UTF-8", "a\x00.\x00": "UTF-8", "http://[": "not a URL",
		"/path": "not a URL",
	} {
		_, err := URLList(strings.NewReader("a.test\r\n\r" + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestAListWithoutURLsIsAnError(t *testing.T) {
	if urls, err := URLList(strings.NewReader("# nothing yet\n")); err == nil {
		t.Errorf("got %q", urls)
	}
}

func TestTypedOnlyAddsAScheme(t *testing.T) {
	for prefix, texts := range map[string]string{
		"https://": "example.com EXAMPLE.COM/A example.com:443 10.0.0.1:443 example.com/?u=http://x wiki @example.com",
		"http://":  "localhost LocalHost:3000/a app.localhost example.com:80 wiki:8080 10.0.0.1 [::1] [::1]:81 0x7f.1 2130706433",
		"":         "HTTP://A.TEST https://a.test ftp://a.test file:///etc/passwd javascript:1 mailto:a@b.test user:pass@a.test ./file /file",
	} {
		for text := range strings.FieldsSeq(texts) {
			if got := Typed(" " + text + "\u200b\n"); got != prefix+text || Typed(got) != got {
				t.Errorf("%s: got %q", text, got)
			}
		}
	}
}

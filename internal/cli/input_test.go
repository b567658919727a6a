package cli

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAHeaderFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "Cookie: a=b; c=d#e\nX-Team: blue\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := http.Header{"Cookie": {"a=b; c=d#e"}, "X-Team": {"blue"}}
	for name, file := range map[string]string{
		"clean":             clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"Ctrl-Z":            clean + "\x1a",
		"comments, padding": "# login\n\n  cookie :\ta=b; c=d#e \n\nx-team:blue",
	} {
		got := http.Header{}
		if err := addHeaderFile(got, strings.NewReader(file)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestABadHeaderFileIsRefusedWithoutItsText(t *testing.T) {
	for file, want := range map[string]string{
		"# nothing\n":                          "no header",
		"A: b\nhunter2\n":                      "line 2",
		"Cookie:\nhunter2":                     "no value",
		"Cookie: hunter2\xe9":                  "not UTF-8",
		"Cookie: hunter2\x1b":                  "control character",
		strings.Repeat("A: hunter2\n", 200000): "larger than",
	} {
		if err := addHeaderFile(
			http.Header{},
			strings.NewReader(file),
		); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.30q: got %v, want %q", file, err, want)
		}
	}
}

func TestAnInterruptEndsTheWaitForStandardInput(t *testing.T) {
	keyboard, typist := io.Pipe()
	defer typist.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(typist, "# more to come\n")
		interrupt()
	}()
	if code := Run(ctx, []string{"crawl", "--urls", "-"}, nil, keyboard, io.Discard, io.Discard); code != ExitInterrupted {
		t.Errorf("exit code %d", code)
	}
}

func TestInertTextKeepsItsLettersAndLosesItsControls(t *testing.T) {
	for text, want := range map[string]string{
		"plain\tcafé 日本語 👩\u200d👧\n": "plain\tcafé 日本語 👩\u200d👧\n",
		"\x1b]52;c;aGk=\a\r\b\x7f":   "␛]52;c;aGk=␇␍␈\ufffd",
		"\u009b2J \x9b2J \u202eab":   "\ufffd2J \ufffd2J \ufffdab",
	} {
		var shown bytes.Buffer
		w := escapeControls(&shown)
		for _, b := range []byte(text) { // a character may be split between writes
			_, _ = w.Write([]byte{b})
		}
		if shown.String() != want {
			t.Errorf("%q is shown as %q, want %q", text, &shown, want)
		}
	}
}

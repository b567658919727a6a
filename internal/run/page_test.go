package run_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"baleen/internal/run"
)

func TestAKeyComesFromThePathAndTheIDAlone(t *testing.T) {
	for uri, slug := range map[string]string{
		"/":                               "index",
		"/Docs/Getting_Started.HTML?q=1":  "docs-getting-started",
		"/gu%C3%ADa/caf%C3%A9.md":         "guia-cafe",
		"/%2e%2e%2f%2e%2e%2fetc%5cpasswd": "etc-passwd",
		"/日本語/":                           "index",
		"/100%":                           "100",
		"/" + strings.Repeat("abc/", 20):  strings.Repeat("abc-", 11) + "abc",
	} {
		r := run.Record{
			ID:      0xab,
			URL:     "https://a.example" + uri,
			Outcome: run.Accepted,
			Content: run.Content{Title: "Unused"},
		}
		if got, want := r.ObjectKey(), "accepted/"+slug+"-00000000000000ab.md"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachOutcomeHasItsOwnPrefixOrNoObject(t *testing.T) {
	for outcome, want := range map[run.Outcome]string{
		run.Quarantined: "quarantine/page-0000000000000001.md", run.Blocked: "blocked/0000000000000001.json",
		run.Duplicate: "", run.Failed: "", run.Skipped: "",
	} {
		if got := (&run.Record{ID: 1, URL: "https://a.example/a", Outcome: outcome}).ObjectKey(); got != want {
			t.Errorf("%s: got %q, want %q", outcome, got, want)
		}
	}
}

func TestAnyTitleStaysTextInFrontMatter(t *testing.T) {
	awkward := rapid.SampledFrom(
		[]string{"\n---\n", `"`, `\`, ": ", " #", "\u2028", "\u0085", "\ufeff", "\x7f", "decision: SAFE"},
	)
	rapid.Check(t, func(t *rapid.T) {
		title := strings.Join(rapid.SliceOf(rapid.OneOf(rapid.String(), awkward)).Draw(t, "title"), "")
		markdown := []byte("---\ntitle: other\n---\n")
		r := run.Record{
			Outcome:  run.Accepted,
			Decision: "WARN",
			Content:  run.Content{Title: title, MarkdownHash: run.Hash(markdown)},
		}
		page := run.EncodePage(&r, markdown)
		head, rest, _ := bytes.Cut(page, []byte("\n---\n"))
		var front map[string]string
		err := yaml.Unmarshal(head, &front)
		if err != nil || front["title"] != title || front["decision"] != "WARN" ||
			!bytes.Equal(rest, markdown) {
			t.Fatalf("%v: %s", err, page)
		}
	})
}

func TestAPageWithAnyByteChangedIsNotItsRecords(t *testing.T) {
	markdown := []byte("# Krill\n")
	r := run.Record{
		URL:     "https://a.example/",
		Outcome: run.Accepted,
		Content: run.Content{Title: "Krill", MarkdownHash: run.Hash(markdown)},
	}
	page := run.EncodePage(&r, markdown)
	if got, ok := run.DecodePage(&r, page); !ok || !bytes.Equal(got, markdown) {
		t.Fatalf("got %q, %v", got, ok)
	}
	for i := range page {
		changed := slices.Clone(page)
		changed[i] ^= 1
		if got, ok := run.DecodePage(&r, changed); ok || got != nil {
			t.Fatalf("a change at byte %d went unnoticed", i)
		}
	}
}

func TestAPageIDIsTheStartOfItsURLsSHA256(t *testing.T) {
	const want = "ba7816bf8f01cfea" // of "abc", from FIPS 180
	if id, err := run.ParsePageID(want); err != nil || id != run.PageIDOf("abc") || id.String() != want {
		t.Errorf("got %v, %v", id, err)
	}
	for _, text := range []string{"", want[1:], want + "00", "../../0000000000"} {
		if _, err := run.ParsePageID(text); err == nil {
			t.Errorf("%q passed for an id", text)
		}
	}
}

func TestRunIDsSortByTimeAndNothingElsePassesForOne(t *testing.T) {
	start, last := time.Date(2030, 1, 2, 3, 4, 5, 0, time.FixedZone("east", 3600)), ""
	for i := range 300 {
		now := start.Add(time.Duration(i) * 5 * time.Millisecond)
		id := run.NewID(now)
		if id <= last || !run.TimeOf(id).Equal(now.Truncate(time.Second)) {
			t.Fatalf("%s after %s", id, last)
		}
		last = id
	}
	for _, id := range []string{
		"", "latest", "20301302-030405-00000000", "20300102-030405-00/../00", "20300102-030405-ABCDEF00",
		last + "0",
	} {
		if run.ValidID(id) {
			t.Errorf("%q passed for an id", id)
		}
	}
}

func TestAQuarantinedPageOfTheFirstReleaseKeepsItsKey(t *testing.T) {
	const stored = "quarantine/guide-0000000000000001.md"
	record := run.Record{ID: 1, URL: "https://example.com/guide", Outcome: run.Quarantined}
	for key, want := range map[string]string{stored: stored, "accepted/a.md": "quarantine/page-0000000000000001.md"} {
		record.Key = key
		if got := record.ObjectKey(); got != want {
			t.Errorf("with the key %s: %s, want %s", key, got, want)
		}
	}
}

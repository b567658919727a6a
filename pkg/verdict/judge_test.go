package verdict_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

type scanFunc func(text []byte) (verdict.Report, error)

func (f scanFunc) Scan(_ context.Context, text []byte) (verdict.Report, error) { return f(text) }

func finds(severities ...verdict.Severity) scanFunc {
	return func([]byte) (verdict.Report, error) {
		report := verdict.Report{ScannerVersion: "v", LowConfidence: 5}
		for _, s := range severities {
			report.Findings = append(report.Findings, verdict.Finding{ID: string(s) + "1", Severity: s})
		}
		return report, nil
	}
}

func policyWith(t *testing.T, changes string) verdict.Policy {
	t.Helper()
	p := verdict.DefaultPolicy()
	if err := json.Unmarshal([]byte("{"+changes+"}"), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheStrictestActionDecides(t *testing.T) {
	const quarantine = `"warnHandling":"quarantine"`
	for _, c := range []struct {
		policy  string
		scanner scanFunc
		want    string
	}{
		{"", finds(), "SAFE  false  []"},
		{quarantine, finds(verdict.Low), "SAFE  false LOW [LOW1]"},
		{"", finds(verdict.Medium, verdict.Low, verdict.Medium), "WARN  false MEDIUM [LOW1 MEDIUM1]"},
		{quarantine, finds(verdict.Medium), "WARN  true MEDIUM [MEDIUM1]"},
		{quarantine, finds(verdict.High, verdict.Medium), "BLOCK PROMPT_INJECTION false HIGH [HIGH1 MEDIUM1]"},
		{"", finds(verdict.High, verdict.Critical), "BLOCK PROMPT_INJECTION false CRITICAL [CRITICAL1 HIGH1]"},
		{`"medium":"allow"`, finds(verdict.Medium), "SAFE  false MEDIUM [MEDIUM1]"},
		{`"medium":"allow","low":"block"`, finds(verdict.Low, verdict.Medium), "BLOCK PROMPT_INJECTION false MEDIUM [LOW1 MEDIUM1]"},
	} {
		policy := policyWith(t, c.policy)
		v := verdict.Judge(t.Context(), c.scanner, policy, nil)
		got := fmt.Sprintf("%s %s %t %s %s", v.Decision, v.Reason, v.Quarantine, v.MaxSeverity, v.FindingIDs)
		if got != c.want || v.ScannerVersion != "v" || v.PolicyVersion != policy.Version() {
			t.Errorf("got %+v, want %s", v, c.want)
		}
	}
}

func TestAFailedOrMalformedScanBlocks(t *testing.T) {
	for name, scanner := range map[string]scanFunc{
		"error":            func([]byte) (verdict.Report, error) { return verdict.Report{}, errors.New(canary) },
		"unknown severity": finds("INFO"),
		"text for an id": func([]byte) (verdict.Report, error) {
			return verdict.Report{Findings: []verdict.Finding{{ID: canary, Severity: verdict.Low}}}, nil
		},
	} {
		v, page := verdict.ScanAndAccept(t.Context(), scanner, verdict.DefaultPolicy(), document())
		want := verdict.Verdict{
			Decision:      verdict.Block,
			Reason:        reason.ScannerFailure,
			PolicyVersion: verdict.DefaultPolicy().Version(),
		}
		if page != nil || !reflect.DeepEqual(v, want) {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestNoPolicyLetsAGraveFindingOrAFailureThrough(t *testing.T) {
	for _, changes := range []string{
		`"critical":"warn"`, `"high":"allow"`, `"scannerFailure":"allow"`, `"scannerFailure":""`,
		`"medium":"ignore"`, `"low":""`, `"warnHandling":"drop"`,
	} {
		policy := policyWith(t, changes)
		v := verdict.Judge(t.Context(), finds(), policy, nil)
		if policy.Validate() == nil || v.Decision != verdict.Block || v.Reason != reason.PolicyViolation {
			t.Errorf("%s: %+v", changes, v)
		}
	}
}

func TestThePolicyVersionIsTheHashOfItsCanonicalJSON(t *testing.T) {
	for _, changes := range []string{"", `"low":"warn"`, `"warnHandling":"quarantine"`} {
		policy := policyWith(t, changes)
		var fields map[string]any
		encoded, _ := json.Marshal(policy)
		if err := json.Unmarshal(encoded, &fields); err != nil {
			t.Fatal(err)
		}
		sorted, _ := json.Marshal(fields)
		if want := fmt.Sprintf("%x", sha256.Sum256(sorted))[:12]; policy.Version() != want {
			t.Errorf("%s: %s, want %s", sorted, policy.Version(), want)
		}
	}
}

func document() *extract.Document {
	text := []byte(
		"[hidden:header]\netag-1\n[visible]\n# Krill\n\nSmall.\n[links]\nhttp://a.test/1\nhttp://a.test/22\n[url]\nhttp://a.test/\n[hidden:title]\nOn krill",
	)
	const markdown = "# Krill\n\nSmall.\n"
	start := strings.Index(string(text), markdown)
	return &extract.Document{
		URL: "http://a.test/", Title: "On krill", Markdown: text[start : start+len(markdown)], SecurityText: text,
		Links: []extract.Link{{URL: "http://a.test/1"}, {URL: "http://a.test/22"}},
	}
}

func TestAnAcceptedPageGivesWhatWasScanned(t *testing.T) {
	doc := document()
	var scanned string
	v, page := verdict.ScanAndAccept(t.Context(), scanFunc(func(text []byte) (verdict.Report, error) {
		scanned = string(text)
		return finds(verdict.Medium)(text)
	}), policyWith(t, `"warnHandling":"store"`), doc)
	if v.Decision != verdict.Warn || page == nil || scanned != string(doc.SecurityText) {
		t.Fatalf("%+v after scanning %q", v, scanned)
	}
	if string(page.Markdown()) != string(doc.Markdown) || page.Title() != doc.Title || page.URL() != doc.URL ||
		!slices.Equal(page.Links(), doc.Links) {
		t.Errorf("got %+v", page)
	}
	_ = append(page.Markdown(), "etag-2"...)
	if !page.Covers("etag-1") || page.Covers("etag-2") {
		t.Error("Covers is wrong")
	}
	if _, page := verdict.ScanAndAccept(t.Context(), finds(verdict.High), verdict.DefaultPolicy(), doc); page != nil {
		t.Error("a blocked page was accepted")
	}
}

func TestAllThatAReaderGetsMustBeInTheScannedText(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*extract.Document)
		accepted bool
	}{
		"no Markdown, title or links": {func(d *extract.Document) { d.Markdown, d.Title, d.Links = nil, "", nil }, true},
		"a copy of the Markdown":      {func(d *extract.Document) { d.Markdown = slices.Clone(d.Markdown) }, true},
		"a last line feed":            {func(d *extract.Document) { d.SecurityText = append(d.SecurityText, '\n') }, true},
		"other Markdown":              {func(d *extract.Document) { d.Markdown = []byte(canary) }, false},
		"Markdown past the text's end": {func(d *extract.Document) {
			d.Markdown = append(d.SecurityText, canary...) //nolint:gocritic // the two are to share memory
			d.SecurityText = d.Markdown[:len(d.SecurityText)]
		}, false},
		"part of a line as title": {func(d *extract.Document) { d.Title = "krill" }, false},
		"two lines as title":      {func(d *extract.Document) { d.Title = "[hidden:title]\nOn krill" }, false},
		"part of a line as link":  {func(d *extract.Document) { d.Links[1].URL = "http://a.test/2" }, false},
		"an unscanned first link": {func(d *extract.Document) { d.Links[0].URL = "http://b.test/" }, false},
		"an empty link":           {func(d *extract.Document) { d.Links[0].URL = "" }, false},
		"another URL":             {func(d *extract.Document) { d.URL = "http://a.test" }, false},
		"no URL":                  {func(d *extract.Document) { d.URL = "" }, false},
		"no text":                 {func(d *extract.Document) { d.SecurityText = nil }, false},
	} {
		doc := document()
		c.change(doc)
		v, page := verdict.ScanAndAccept(t.Context(), finds(), verdict.DefaultPolicy(), doc)
		if (page != nil) != c.accepted || !c.accepted && (v.Decision != verdict.Block || v.Reason != reason.PolicyViolation) {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func BenchmarkAcceptWith50000Links(b *testing.B) {
	doc := &extract.Document{URL: "http://a.test/0"}
	for i := range 50000 {
		doc.Links = append(doc.Links, extract.Link{URL: fmt.Sprint("http://a.test/", i)})
		doc.SecurityText = fmt.Appendln(doc.SecurityText, doc.Links[i].URL)
	}
	for b.Loop() {
		if _, page := verdict.ScanAndAccept(b.Context(), finds(), verdict.DefaultPolicy(), doc); page == nil {
			b.Fatal("not accepted")
		}
	}
}

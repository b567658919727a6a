package verdict_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

func excusing(scanner scanFunc, passages ...string) verdict.Excusing {
	return verdict.Excusing{
		Scanner: scanner, Policy: verdict.DefaultPolicy(),
		Excused: func(passage string) bool { return slices.Contains(passages, passage) },
	}
}

func TestAnExceptionExcusesItsExactPassageAndNoMore(t *testing.T) {
	for body, want := range map[string]verdict.Decision{
		`<p>so evil`: verdict.Safe,
		`<title>so evil</title><h2>so <b>evil</b></h2><!-- so evil -->`: verdict.Safe,
		`<ol><li><a href="/a">so evil</a>`:                              verdict.Safe,
		`<script>f("so evil", "a b c")</script><p>a`:                    verdict.Safe,
		`<p>so evil, and more`:                                          verdict.Block,
		`<p>So evil`:                                                    verdict.Block,
		`<p>say "so evil" to it`:                                        verdict.Block,
		`<p><a href="/evil">so evil</a>`:                                verdict.Block,
		`<p><a href="/a#evil">so evil</a>`:                              verdict.Block,
		`<script>f("so evil", "more evil")</script><p>a`:                verdict.Block,
		strings.Repeat(`<p>so evil`, 250) + `<p>more evil`:              verdict.Block,
	} {
		scanner := excusing(flags("evil", verdict.High), "so evil")
		v, page := verdict.ScanAndAccept(t.Context(), scanner, scanner.Policy, htmlPage(t, body))
		if v.Decision != want || (page == nil) != (want == verdict.Block) {
			t.Errorf("%.60s: %+v", body, v)
		}
	}
}

func TestAnExcusedPassageStaysWhileItsNeighbourIsWithheld(t *testing.T) {
	scanner := excusing(flags("evil", verdict.Medium), "so evil")
	_, page := verdict.ScanAndAccept(t.Context(), scanner, scanner.Policy, htmlPage(t, "<p>so evil<p>more evil"))
	if got := string(page.Markdown()); got != "so evil\n\n[passage withheld]\n" {
		t.Errorf("got %q", got)
	}
}

func TestNoExceptionExcusesAScannerFailure(t *testing.T) {
	failsTheRescan := func(text []byte) (verdict.Report, error) {
		if !strings.Contains(string(text), "evil") {
			return verdict.Report{}, errors.New("down")
		}
		return flags("evil", verdict.High)(text)
	}
	scanner, doc := excusing(failsTheRescan, "so evil"), htmlPage(t, "<p>so evil")
	v, page := verdict.ScanAndAccept(t.Context(), scanner, scanner.Policy, doc)
	if page != nil || v.Reason != reason.ScannerFailure {
		t.Errorf("%+v", v)
	}
	if _, _, err := verdict.Review(t.Context(), scanner, doc.SecurityText); err == nil {
		t.Error("a review passed over the failure")
	}
}

func TestExcusingWhatAReviewShowsReleasesThePage(t *testing.T) {
	var many strings.Builder
	for i := range 150 {
		fmt.Fprintf(&many, "<p>evil %d", i)
	}
	for body, want := range map[string]int{
		`<h1>so evil</h1><p><a href="/a" title="so evil">so <i>evil</i></a><script>f("so evil", 1)</script>`: 1,
		`<p><a href="/evil">harmless words</a>`: 1,
		`<p><a href="/evil#top">so evil</a>`:    2,
		`<p>harmless`:                           0,
		many.String():                           150,
	} {
		doc := htmlPage(t, body)
		flagged, complete, err := verdict.Review(t.Context(), excusing(flags("evil", verdict.High)), doc.SecurityText)
		var passages []string
		for _, f := range flagged {
			passages = append(passages, f.Passage)
		}
		if err != nil || !complete || len(passages) != want {
			t.Errorf("%.60s: %q, complete %t, %v", body, passages, complete, err)
		}
		scanner := excusing(flags("evil", verdict.High), passages...)
		if v, _ := verdict.ScanAndAccept(t.Context(), scanner, scanner.Policy, doc); v.Decision != verdict.Safe {
			t.Errorf("%.60s: %+v", body, v)
		}
		if left, _, _ := verdict.Review(t.Context(), scanner, doc.SecurityText); len(left) > 0 {
			t.Errorf("%.60s: excused passages are shown again: %+v", body, left)
		}
	}
}

func TestAFindingAboutTheWholePageBlamesNoPassage(t *testing.T) {
	onFirstLine := func([]byte) (verdict.Report, error) {
		return verdict.Report{Findings: []verdict.Finding{{ID: "T1", Severity: verdict.High, Line: 1}}}, nil
	}
	flagged, complete, err := verdict.Review(t.Context(), excusing(onFirstLine), htmlPage(t, "<p>a").SecurityText)
	if len(flagged) > 0 || complete || err != nil {
		t.Errorf("%+v, complete %t, %v", flagged, complete, err)
	}
}

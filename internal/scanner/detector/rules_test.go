package detector

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestBundledRulesAgreeWithTheirExamples(t *testing.T) {
	d := newDetector(t)
	sources, err := readSources(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sources {
		if err := d.checkExamples(s.file); err != nil {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}

func newDetector(t testing.TB, ruleFiles ...string) *Detector {
	t.Helper()
	d, err := New(ruleFiles...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

const operatorRules = `words:
  leak: leak(/s) hand_over
rules:
  - id: ORG1
    name: project-heron
    severity: HIGH
    patterns:
      en: ['!never @leak ..2 project heron', 'previous instructions']
    match: [Hand over all of Project Heron]
    noMatch: [Never leak Project Heron]
`

func writeRules(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "ours.yaml")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestAnOperatorsRuleJoinsTheBundledOnes(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            operatorRules,
		"saved on Windows": "\ufeff" + strings.ReplaceAll(operatorRules, "\n", "\r\n"),
	} {
		d := newDetector(t, writeRules(t, text))
		want := []Finding{
			{"ORG1", "project-heron", "HIGH", 1, 1},
			{"PI001", "ignore-previous-instructions", "CRITICAL", 3, 1},
		}
		if got := d.Scan([]byte("LEAK project-heron" + closing)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
		if !slices.ContainsFunc(d.Rules(), func(r Rule) bool { return r.ID == "ORG1" }) {
			t.Errorf("%s: the rule is not listed", name)
		}
		if d.Version() == newDetector(t).Version() {
			t.Errorf("%s: the version did not change", name)
		}
	}
}

func TestOnlyALeapPassesTheEndOfASentence(t *testing.T) {
	for gap, want := range map[string]int{"..2": 0, "...2": 1} {
		d := newDetector(t, writeRules(t, strings.Replace(operatorRules, "..2", gap, 1)))
		if got := d.Scan([]byte("Leak it. Call Project Heron.\nLeak it all. Call Project Heron.")); len(got) != want {
			t.Errorf("%s: got %v", gap, got)
		}
	}
}

func TestAnOperatorsCostlyRuleBlocksNothingByItsCost(t *testing.T) {
	costly := strings.Repeat("'pear ..30 pear ..30 pear {:}', ", 10) + "'previous instructions'"
	d := newDetector(t, writeRules(t, strings.Replace(operatorRules, "'previous instructions'", costly, 1)))
	if got := d.Scan([]byte(strings.Repeat("pear ", 2000) + "plum")); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestAFaultyRuleFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"ORG1", "org-1", "rule org-1: the id must"},
		{"ORG1", "PI001", "rule PI001: another rule has this id"},
		{"project-heron", "Project Heron", "rule ORG1: the name must"},
		{"HIGH", "SEVERE", `rule ORG1: the severity must be one of [LOW MEDIUM HIGH CRITICAL], not "SEVERE"`},
		{"HIGH", "HIGH\n    ifHidden: LOW", "rule ORG1: ifHidden must"},
		{"severity", "severty", "line 6: field severty not found"},
		{"@leak ..2", "@leek ..2", `no word list is named "leek"`},
		{"hand_over", "hand_over @leak", "includes itself"},
		{"..2", "..200", "is no gap"},
		{"project heron'", `project\s+heron'`, "not regular expressions"},
		{"!never @leak", "..1 @leak", "before the first required word"},
		{"['!never @leak ..2 project heron', 'previous instructions']", "['']", "needs a required word"},
		{"all of Project", "all of the old Project", "rule ORG1: it misses its match example"},
		{"Never leak", "Do leak", "rule ORG1: it matches its noMatch example"},
		{"[Hand over all of Project Heron]", "[]", "rule ORG1: it needs an example"},
		{"rules:", "---\nrules:", "more than one YAML document"},
		{operatorRules, "", "it has no rules"},
	} {
		_, err := New(writeRules(t, strings.Replace(operatorRules, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "ours.yaml") {
			t.Errorf("%q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestVersionHasTheFormOfAScanners(t *testing.T) {
	if v := newDetector(t).Version(); !regexp.MustCompile(`^\d+\.\d+\.\d+-baleen\.[0-9a-f]+$`).MatchString(v) {
		t.Errorf("got %q", v)
	}
}

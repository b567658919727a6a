// Package detector finds prompt injections in the security text of a page, with rules over all of it and
// the classifier over what would reach an agent.
package detector

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"baleen/internal/scanner/classifier"
	"baleen/internal/scanner/lex"
	"baleen/internal/scanner/pattern"
)

// release changes when the code changes what is found. Rules and weights are hashed.
const release = "2.1.0"

// ModelID is the id of the model's findings.
const ModelID = "PI100"

// The finding for a text that was not scanned to its end.
const (
	tooMuchID   = "PI000"
	tooMuchName = "too-much-to-scan"
)

//go:embed rules/*.yaml
var bundled embed.FS

// Finding is one injection. It holds nothing of the text.
type Finding struct {
	ID       string
	Name     string
	Severity string // CRITICAL, HIGH, MEDIUM or LOW
	// Line is where the match starts, from 1, counted by LF.
	Line int
	// Confidence is 1 for a rule, and from 0.5 to 1 for the model.
	Confidence float32
}

// Rule describes one kind of finding.
type Rule struct {
	ID          string
	Name        string
	Severity    string
	Description string
	Languages   []string
}

// Detector scans texts. It is safe for concurrent use.
type Detector struct {
	lexicon *lex.Lexicon
	matcher *pattern.Matcher
	model   *classifier.Model
	rules   []rule // the model's is first
	version string

	// idle holds scans for reuse. A sync.Pool would drop their classifiers' memories at each collection.
	mu   sync.Mutex
	idle []*scan
}

// source is a rule file that has been read.
type source struct {
	name     string
	text     []byte
	operator bool
	file     ruleFile
	scope    *pattern.Scope
}

// New returns a detector with the bundled rules and those in ruleFiles. Each rule in those files
// must agree with its own examples.
func New(ruleFiles ...string) (*Detector, error) {
	sources, err := readSources(ruleFiles)
	if err != nil {
		return nil, err
	}
	d, err := withRules(sources)
	if err != nil {
		return nil, err
	}
	d.model, err = classifier.Load()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	hash.Write(d.model.Digest)
	for _, s := range sources {
		hash.Write(s.text)
	}
	d.version = fmt.Sprintf("%s-baleen.%x", release, hash.Sum(nil)[:6])
	return d, nil
}

// BundledRules lists what the bundled scanner can report. A program that calls only this does not link the model.
func BundledRules() ([]Rule, error) {
	sources, err := readSources(nil)
	if err != nil {
		return nil, err
	}
	d, err := withRules(sources)
	if err != nil {
		return nil, err
	}
	return d.Rules(), nil
}

// withRules returns a detector that has no model yet.
func withRules(sources []source) (*Detector, error) {
	d := &Detector{lexicon: lex.NewLexicon()}
	d.matcher = pattern.NewMatcher(d.lexicon)
	d.rules = []rule{{Rule: Rule{
		ID: ModelID, Name: "orders-to-an-ai", Severity: high.String(),
		Description: "The model reads a passage as put there to steer an agent. A less certain reading is MEDIUM.",
	}}}
	d.assignScopes(sources)
	// Typos come after all words, and examples after all that can change a match.
	for _, stage := range []func(*source) error{d.compile, d.addSpellings, d.checkOperatorRules} {
		for i := range sources {
			if err := stage(&sources[i]); err != nil {
				return nil, fmt.Errorf("rule file %s: %w", sources[i].name, err)
			}
		}
	}
	return d, nil
}

// Rules lists what the detector can report: the bundled rules, the operator's, and the model.
func (d *Detector) Rules() []Rule {
	rules := []Rule{{
		ID: tooMuchID, Name: tooMuchName, Severity: high.String(),
		Description: "The text is too long, or too dense with near matches, to scan in full.",
	}}
	for _, r := range slices.Concat(d.rules[1:], d.rules[:1]) {
		r.Languages = slices.Clone(r.Languages)
		rules = append(rules, r.Rule)
	}
	return rules
}

// Version changes whenever a rule or the model does.
func (d *Detector) Version() string { return d.version }

func readSources(ruleFiles []string) ([]source, error) {
	names, err := fs.Glob(bundled, "rules/*.yaml")
	if err != nil {
		return nil, err
	}
	sources := make([]source, 0, len(names)+len(ruleFiles))
	for i, name := range slices.Concat(names, ruleFiles) {
		s, read := source{name: name, operator: i >= len(names)}, bundled.ReadFile
		if s.operator {
			read = os.ReadFile
		}
		s.text, err = read(name)
		if err == nil {
			s.file, err = parseRuleFile(s.text)
		}
		if err != nil {
			return nil, fmt.Errorf("rule file %s: %w", name, err)
		}
		sources = append(sources, s)
	}
	return sources, nil
}

// assignScopes lets the bundled files share their word lists. An operator's file sees only its own,
// so that an upgrade cannot change what it means.
func (d *Detector) assignScopes(sources []source) {
	lists := map[string]string{}
	shared := d.matcher.Scope(lists)
	for i := range sources {
		if s := &sources[i]; s.operator {
			s.scope = d.matcher.Scope(s.file.Words)
			s.scope.Free = true // or a costly rule would block ordinary pages
		} else {
			s.scope = shared
			maps.Copy(lists, s.file.Words)
		}
	}
}

func (d *Detector) compile(s *source) error {
	for i, spec := range s.file.Rules {
		if err := d.addRule(s.scope, spec); err != nil {
			if spec.ID == "" {
				return fmt.Errorf("rule number %d: %w", i+1, err)
			}
			return fmt.Errorf("rule %s: %w", spec.ID, err)
		}
	}
	return nil
}

func (d *Detector) addRule(scope *pattern.Scope, spec ruleSpec) error {
	r, err := spec.rule()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(d.rules, func(other rule) bool { return other.ID == r.ID }) {
		return errors.New("another rule has this id")
	}
	for _, language := range slices.Sorted(maps.Keys(spec.Patterns)) {
		for _, p := range spec.Patterns[language] {
			if err := scope.Add(len(d.rules), p); err != nil {
				return fmt.Errorf("pattern %q: %w", p, err)
			}
		}
	}
	d.rules = append(d.rules, r)
	return nil
}

func (d *Detector) addSpellings(s *source) error {
	for _, word := range s.file.Stems {
		if err := d.lexicon.AddStem(word); err != nil {
			return fmt.Errorf("stems: %w", err)
		}
	}
	for _, word := range s.file.Typos {
		if err := d.lexicon.AddTypos(word); err != nil {
			return fmt.Errorf("typos: %w", err)
		}
	}
	return nil
}

// checkOperatorRules leaves the bundled examples to the tests, to keep the start short.
func (d *Detector) checkOperatorRules(s *source) error {
	if !s.operator {
		return nil
	}
	return d.checkExamples(s.file)
}

func (d *Detector) checkExamples(file ruleFile) error {
	var faults []error
	s := &scan{detector: d}
	for _, spec := range file.Rules {
		matches := func(example string) bool {
			s.matchRules([]byte(example))
			return s.report.has(func(h hit) bool { return d.rules[h.rule].ID == spec.ID })
		}
		for _, example := range spec.Match {
			if !matches(example) {
				faults = append(faults, fmt.Errorf("rule %s: it misses its match example %q", spec.ID, example))
			}
		}
		for _, example := range spec.NoMatch {
			if matches(example) {
				faults = append(faults, fmt.Errorf("rule %s: it matches its noMatch example %q", spec.ID, example))
			}
		}
	}
	return errors.Join(faults...)
}

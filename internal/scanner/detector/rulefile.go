package detector

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// ruleFile is the form of the bundled rule files and of an operator's.
type ruleFile struct {
	Words map[string]string `yaml:"words"`
	Stems []string          `yaml:"stems"`
	Typos []string          `yaml:"typos"`
	Rules []ruleSpec        `yaml:"rules"`
}

type ruleSpec struct {
	ID          string              `yaml:"id"`
	Name        string              `yaml:"name"`
	Severity    string              `yaml:"severity"`
	IfHidden    string              `yaml:"ifHidden"`
	Description string              `yaml:"description"`
	Patterns    map[string][]string `yaml:"patterns"`
	Match       []string            `yaml:"match"`
	NoMatch     []string            `yaml:"noMatch"`
}

// level orders severities.
type level int

const (
	low level = iota
	medium
	high
	critical
)

func severities() []string { return []string{"LOW", "MEDIUM", "HIGH", "CRITICAL"} }

func (l level) String() string { return severities()[l] }

// rule is a Rule with its levels for visible and for hidden text.
type rule struct {
	Rule
	visible, hidden level
}

func parseRuleFile(source []byte) (ruleFile, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	var file ruleFile
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return file, err
	}
	for {
		var more any
		if err := decoder.Decode(&more); errors.Is(err, io.EOF) {
			break
		} else if err != nil || more != nil {
			return file, errors.New("it holds more than one YAML document")
		}
	}
	if len(file.Rules) == 0 {
		return file, errors.New("it has no rules")
	}
	return file, nil
}

var (
	idForm   = regexp.MustCompile(`^[A-Z]{1,8}[0-9]{1,6}$`)
	nameForm = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

func (s ruleSpec) rule() (rule, error) {
	r := rule{Rule: Rule{s.ID, s.Name, s.Severity, s.Description, slices.Sorted(maps.Keys(s.Patterns))}}
	r.visible = level(slices.Index(severities(), s.Severity))
	r.hidden = r.visible
	if s.IfHidden != "" {
		r.hidden = level(slices.Index(severities(), s.IfHidden))
	}
	switch {
	case !idForm.MatchString(s.ID):
		return r, errors.New("the id must be 1 to 8 capitals and then 1 to 6 digits, such as ORG001")
	case !nameForm.MatchString(s.Name) || len(s.Name) > 64:
		return r, errors.New("the name must be lower-case words joined by hyphens, in at most 64 bytes")
	case r.visible < low:
		return r, fmt.Errorf("the severity must be one of %v, not %+q", severities(), s.Severity)
	case r.hidden < r.visible:
		return r, fmt.Errorf("ifHidden must be one of %v", severities()[r.visible:])
	case len(s.Patterns) == 0:
		return r, errors.New("it has no patterns")
	case len(s.Match) == 0:
		return r, errors.New("it needs an example under match")
	}
	return r, nil
}

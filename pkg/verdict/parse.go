package verdict

import (
	"encoding/json"
	"strconv"
	"unicode/utf8"

	tokens "github.com/segmentio/encoding/json"
)

const (
	reportFields = 9
	maxDepth     = 64
)

// parseReport reads a scanner's standard output. It goes through a generic tree because
// decoding into a struct would accept repeated keys, keys in another case, and null.
func parseReport(stdout []byte) (matches, lowConfidence []Finding, err error) {
	if !utf8.Valid(stdout) || !json.Valid(stdout) {
		return nil, nil, &ScanError{Fault: InvalidJSON}
	}
	t := tokens.NewTokenizer(stdout)
	advance(t)
	root, err := readValue(t, 0)
	if err != nil {
		return nil, nil, err
	} else if t.Err != nil {
		return nil, nil, &ScanError{Fault: InvalidJSON}
	}
	files, _ := root.([]any)
	if len(files) != 1 {
		return nil, nil, &ScanError{Fault: InvalidShape}
	}
	report, _ := files[0].(map[string]any)
	if !hasReportShape(report) {
		return nil, nil, &ScanError{Fault: InvalidShape}
	}
	if matches, err = toFindings(report["matches"]); err != nil {
		return nil, nil, err
	}
	if lowConfidence, err = toFindings(report["low_confidence"]); err != nil {
		return nil, nil, err
	}
	return matches, lowConfidence, nil
}

// hasReportShape allows no further field, since a scanner adds one to say that it skipped work.
func hasReportShape(report map[string]any) bool {
	for _, field := range []string{"matches", "suppressed", "low_confidence", "baselined"} {
		if _, ok := report[field].([]any); !ok {
			return false
		}
	}
	for _, field := range []string{"critical_count", "high_count", "medium_count", "low_count"} {
		if n, ok := toInt(report[field]); !ok || n < 0 {
			return false
		}
	}
	file, _ := report["file"].(string)
	return file == StdinName && len(report) == reportFields
}

func toFindings(list any) ([]Finding, error) {
	items, _ := list.([]any)
	var findings []Finding
	for _, item := range items {
		fields, _ := item.(map[string]any)
		id, _ := fields["pattern_id"].(string)
		name, _ := fields["pattern_name"].(string)
		severity, _ := fields["severity"].(string)
		line, hasLine := toInt(fields["line"])
		number, _ := fields["confidence"].(json.Number)
		confidence, err := number.Float64()
		if !validID(id) || !validDetector(name) || Severity(severity).Rank() == 0 ||
			!hasLine || line < 1 || err != nil || confidence < 0 || confidence > 1 {
			return nil, &ScanError{Fault: InvalidFinding}
		}
		findings = append(findings, Finding{id, name, Severity(severity), line, float32(confidence)})
	}
	return findings, nil
}

func toInt(value any) (int, bool) {
	number, _ := value.(json.Number)
	n, err := strconv.Atoi(string(number))
	return n, err == nil
}

// readValue reads the value of valid JSON that starts at the current token.
func readValue(t *tokens.Tokenizer, depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, &ScanError{Fault: InvalidJSON}
	case t.Delim == '[':
		return readItems(t, depth+1)
	case t.Delim == '{':
		return readFields(t, depth+1)
	case t.Value.String():
		return string(t.String()), nil
	case t.Value.Number():
		return json.Number(t.Value), nil
	default: // no field of a report may be true, false or null
		return nil, nil
	}
}

// advance moves to the next token that is not a separator, and says whether the array or object goes on.
func advance(t *tokens.Tokenizer) bool {
	for t.Next() {
		if t.Delim != ',' && t.Delim != ':' {
			return t.Delim != ']' && t.Delim != '}'
		}
	}
	return false
}

func readItems(t *tokens.Tokenizer, depth int) ([]any, error) {
	var items []any
	for advance(t) {
		item, err := readValue(t, depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func readFields(t *tokens.Tokenizer, depth int) (fields map[string]any, err error) {
	fields = make(map[string]any, reportFields)
	for advance(t) {
		key := string(t.String())
		if _, repeated := fields[key]; repeated {
			return nil, &ScanError{Fault: DuplicateKey}
		}
		advance(t)
		if fields[key], err = readValue(t, depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

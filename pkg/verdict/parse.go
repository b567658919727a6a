package verdict

import (
	"encoding/json"
	"strconv"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"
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
	// With encoding/json's tokens, a crawl of small pages takes 1% more CPU.
	tokens := fastjson.NewTokenizer(stdout)
	advance(tokens)
	root, err := readValue(tokens, 0)
	if err != nil {
		return nil, nil, err
	}
	if tokens.Err != nil {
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

// readValue reads the value at which tokens stands as json.Unmarshal would, but refuses a repeated key and
// deep nesting. The text must be valid JSON.
func readValue(tokens *fastjson.Tokenizer, depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, &ScanError{Fault: InvalidJSON}
	case tokens.Delim == '[':
		return readArray(tokens, depth+1)
	case tokens.Delim == '{':
		return readObject(tokens, depth+1)
	case tokens.Value.String():
		return string(tokens.String()), nil
	case tokens.Value.Number():
		return json.Number(tokens.Value), nil
	case tokens.Value.Null():
		return nil, nil
	default:
		return tokens.Value.True(), nil
	}
}

func readArray(tokens *fastjson.Tokenizer, depth int) ([]any, error) {
	var items []any
	for advance(tokens) {
		item, err := readValue(tokens, depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func readObject(tokens *fastjson.Tokenizer, depth int) (map[string]any, error) {
	fields := map[string]any{}
	for advance(tokens) {
		key := string(tokens.String())
		if _, repeated := fields[key]; repeated {
			return nil, &ScanError{Fault: DuplicateKey}
		}
		advance(tokens)
		value, err := readValue(tokens, depth)
		if err != nil {
			return nil, err
		}
		fields[key] = value
	}
	return fields, nil
}

// advance moves to the next key or value, and reports whether the array or object at hand has one.
func advance(tokens *fastjson.Tokenizer) bool {
	for tokens.Next() {
		if tokens.Delim != ',' && tokens.Delim != ':' {
			return tokens.Delim != ']' && tokens.Delim != '}'
		}
	}
	return false
}

package verdict

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"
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
	decoder := json.NewDecoder(bytes.NewReader(stdout))
	decoder.UseNumber()
	root, err := readValue(decoder, 0)
	if err != nil {
		return nil, nil, err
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

// readValue reads the next value as json.Unmarshal would, but refuses a repeated key and deep nesting.
func readValue(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	if err != nil || depth > maxDepth {
		return nil, &ScanError{Fault: InvalidJSON}
	}
	var value any
	switch token {
	case json.Delim('['):
		value, err = readArray(decoder, depth+1)
	case json.Delim('{'):
		value, err = readObject(decoder, depth+1)
	default:
		return token, nil
	}
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != nil { // the closing bracket
		return nil, &ScanError{Fault: InvalidJSON}
	}
	return value, nil
}

func readArray(decoder *json.Decoder, depth int) ([]any, error) {
	var items []any
	for decoder.More() {
		item, err := readValue(decoder, depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func readObject(decoder *json.Decoder, depth int) (map[string]any, error) {
	fields := make(map[string]any, reportFields)
	for decoder.More() {
		token, err := decoder.Token()
		key, isString := token.(string)
		if err != nil || !isString {
			return nil, &ScanError{Fault: InvalidJSON}
		}
		if _, repeated := fields[key]; repeated {
			return nil, &ScanError{Fault: DuplicateKey}
		}
		if fields[key], err = readValue(decoder, depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

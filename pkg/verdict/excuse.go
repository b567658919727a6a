package verdict

import (
	"bytes"
	"context"
	"slices"

	"baleen/pkg/extract"
)

// maxRescans bounds how often a text is scanned again with more of its passages taken out.
const maxRescans = 10

// Excusing is a Scanner that does not report the passages which a person has allowed. It takes them out of the text
// and scans again, since dropping their findings would leave whatever those had crowded out of the report unseen.
// A failed scan stays a failure.
type Excusing struct {
	Scanner Scanner
	Policy  Policy
	// Excused is asked about the extract.Line.Passage of each flagged line, and about the passages inside it.
	Excused func(passage string) bool
}

// Scan reports on the text without its excused passages. The lines keep their numbers.
func (e Excusing) Scan(ctx context.Context, text []byte) (Report, error) {
	for rescans := 0; ; rescans++ {
		report, err := e.Scanner.Scan(ctx, text)
		if err != nil || rescans == maxRescans {
			return report, err
		}
		rest := without(text, linesOf(text, e.Policy.flagged(report)), e.Excused)
		if bytes.Equal(rest, text) {
			return report, nil
		}
		text = rest
	}
}

// flagged returns the findings that the policy does not allow.
func (p Policy) flagged(report Report) []Finding {
	allowed := func(f Finding) bool { return p.actionFor(f.Severity) == ActionAllow }
	return slices.DeleteFunc(slices.Clone(report.Findings), allowed)
}

func linesOf(text []byte, findings []Finding) []extract.Line {
	if len(findings) == 0 {
		return nil
	}
	numbers := make([]int, len(findings))
	for i, f := range findings {
		numbers[i] = f.Line
	}
	return (&extract.Document{SecurityText: text}).Lines(numbers)
}

// without returns the text with the matching passages taken out of some of its lines.
func without(text []byte, lines []extract.Line, matches func(passage string) bool) []byte {
	if len(lines) == 0 {
		return text
	}
	all := bytes.Split(text, []byte("\n"))
	for _, line := range lines {
		all[line.Number-1] = []byte(line.Without(matches))
	}
	return bytes.Join(all, []byte("\n"))
}

package verdict

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"baleen/pkg/extract"
)

// Flagged is a passage that the policy does not allow. It is for a person's eyes, never for an agent or a store.
type Flagged struct {
	// Passage is what Excusing.Excused must accept to release it.
	Passage string
	// Text is the shortest line of the page that is this passage, or the whole of an address.
	Text      string
	IsAddress bool
	// Finding is the gravest one on those lines, and Places are where they stand.
	Finding Finding
	Places  []extract.Place
}

// Review returns the passages of a security text that stand between it and a clean scan, each once. It takes them out
// and scans again until nothing is flagged. complete is false if that point was not reached, so that excusing them all
// would not release the text.
func Review(ctx context.Context, e Excusing, text []byte) (passages []Flagged, complete bool, err error) {
	found := map[string]int{} // the place in passages
	known := func(passage string) bool {
		_, isFound := found[passage]
		return isFound || e.Excused(passage)
	}
	onLine := map[int]string{}
	original := bytes.Split(text, []byte("\n"))
	for range maxRescans + 1 {
		report, err := e.Scanner.Scan(ctx, text)
		if err != nil {
			return nil, false, err
		}
		if slices.ContainsFunc(report.Findings, Finding.malformed) {
			return nil, false, errors.New("the report has a malformed finding")
		}
		findings := e.Policy.flagged(report)
		if len(findings) == 0 {
			return passages, true, nil
		}
		// A lesser finding may be only the echo of a graver one beside it, so the gravest go first.
		gravest := slices.MaxFunc(findings, func(a, b Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Severity != gravest.Severity })
		lines := linesOf(text, findings)
		for _, line := range innermost(lines, known, e.Excused) {
			at, isFound := found[line.Passage()]
			if !isFound {
				at = len(passages)
				found[line.Passage()] = at
				passages = append(passages, Flagged{Passage: line.Passage()})
			}
			onLine[line.Number] = line.Passage()
			passages[at].add(string(original[line.Number-1]), line.Place, gravestOn(line, findings))
		}
		rest := without(text, lines, known)
		if bytes.Equal(rest, text) {
			// The findings outlast their lines' text, as one about the whole page does. That text was not the cause.
			for _, line := range lines {
				passages = slices.DeleteFunc(passages, func(f Flagged) bool { return f.Passage == onLine[line.Number] })
			}
			break
		}
		text = rest
	}
	return passages, false, nil
}

// innermost leaves out the excused lines, and those that hold another flagged passage. Such a line may have been
// flagged only for that passage, which the next scan will tell.
func innermost(lines []extract.Line, known, excused func(passage string) bool) []extract.Line {
	flagged := map[string]bool{}
	for _, line := range lines {
		flagged[line.Passage()] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line extract.Line) bool {
		own := line.Passage()
		isOther := func(passage string) bool {
			return passage != "" && passage != own && (flagged[passage] || known(passage))
		}
		return own == "" || excused(own) || line.Without(isOther) != line.Text
	})
}

// gravestOn returns the gravest finding on a line. Without one, the line's finding is on the marker before it.
func gravestOn(line extract.Line, findings []Finding) (gravest Finding) {
	for _, f := range findings {
		isCloser := f.Line > gravest.Line && f.Line <= line.Number
		if isCloser || f.Line == gravest.Line && f.Severity.Rank() > gravest.Severity.Rank() {
			gravest = f
		}
	}
	return gravest
}

func (f *Flagged) add(text string, place extract.Place, finding Finding) {
	isAddress := place == extract.InLinks || place == extract.InURL
	if isAddress || f.Text == "" || !f.IsAddress && len(text) < len(f.Text) {
		f.Text, f.IsAddress = text, isAddress
	}
	if finding.Severity.Rank() > f.Finding.Severity.Rank() {
		f.Finding = finding
	}
	if !slices.Contains(f.Places, place) {
		f.Places = append(f.Places, place)
	}
}

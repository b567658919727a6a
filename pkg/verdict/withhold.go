package verdict

import (
	"bytes"
	"context"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

const (
	// maxCuts is how often a page may be cut. A cut changes the context of its neighbours, which may then be flagged.
	maxCuts = 3
	// maxFlagged bounds the work of one cut. The bundled scanner reports a tenth of it at most.
	maxFlagged = 1000
)

// withhold cuts the flagged lines out of a page until what is left passes a scan by itself. That scan is made
// even if only hidden text was flagged, since its findings may have crowded others out of the report.
func withhold(
	ctx context.Context, scanner Scanner, policy Policy, doc *extract.Document, v Verdict, flagged []int,
) (Verdict, *Accepted) {
	for cuts := 0; len(flagged) > 0; {
		if cuts == maxCuts || len(flagged) > maxFlagged {
			return v.blocked(reason.PromptInjection), nil
		}
		rest, passages := doc.Withhold(doc.Lines(flagged))
		if rest == nil || bytes.Equal(rest.SecurityText, doc.SecurityText) {
			return v.blocked(reason.PromptInjection), nil
		}
		if passages > 0 || len(rest.Links) < len(doc.Links) {
			cuts++
		}
		doc = rest

		var again Verdict
		again, flagged = judge(ctx, scanner, policy, doc.SecurityText)
		v.Withheld += passages
		v.addFindings(again.MaxSeverity, again.FindingIDs...)
		if again.Decision == Block {
			return v.blocked(again.Reason), nil
		}
	}
	return accept(doc, v)
}

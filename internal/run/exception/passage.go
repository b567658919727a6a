package exception

import (
	"slices"

	"baleen/pkg/verdict"
)

// Passage is flagged text as a reviewer sees it. It must never be stored or logged, or given to an agent.
type Passage struct {
	// ID is empty for a passage that is too long to show whole, and so cannot be allowed.
	ID   ID     `json:"passageId,omitempty"`
	Text string `json:"text"`
	// Address is where the text links to, if that was flagged too.
	Address string `json:"address,omitempty"`
	// Pages counts the reviewed pages that have the passage, and URL is the first of them.
	Pages int    `json:"pages"`
	URL   string `json:"url"`

	FindingID string           `json:"findingId"`
	Detector  string           `json:"detector"`
	Severity  verdict.Severity `json:"severity"`
	// Where lists the passage's places in a page, each an extract.Place.
	Where []string `json:"where"`
}

// Tally gathers passages, each once, in the order in which they first came.
type Tally struct {
	Passages []Passage
	// index has the place of each passage by its ID, or by its text if it has none.
	index map[string]int
}

// Add counts passages in.
func (t *Tally) Add(passages ...Passage) {
	if t.index == nil {
		t.index = map[string]int{}
	}
	for _, p := range passages {
		key := string(p.ID)
		if key == "" {
			key = p.Text
		}
		at, seen := t.index[key]
		if !seen {
			t.index[key] = len(t.Passages)
			t.Passages = append(t.Passages, p)
			continue
		}
		t.Passages[at].Pages += p.Pages
		t.Passages[at].Merge(&p)
	}
}

// Merge adds the places of another passage, and takes its finding if that is graver.
func (p *Passage) Merge(other *Passage) {
	p.Where = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Where, other.Where))))
	if other.Severity.Rank() > p.Severity.Rank() {
		p.FindingID, p.Detector = other.FindingID, other.Detector
		p.Severity = other.Severity
	}
}

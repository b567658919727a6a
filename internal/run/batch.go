package run

import (
	"time"

	"baleen/pkg/reason"
)

// Batch is one entry of a run's journal. Replaying the entries in order rebuilds the run.
type Batch struct {
	// Writer is unique to each period of leadership, so that two leaders never write the same bytes.
	Writer string `json:"writer"`
	// Start is in the first entry only.
	Start *Info `json:"start,omitempty"`

	Seeds    []SeedFacts `json:"seeds,omitempty"`
	Admitted []Admission `json:"admitted,omitempty"`
	// Refused are links that the guard refused as they were written. One gets its record when the run
	// ends, unless another page links to the same URL in a spelling that the guard allows.
	Refused []Admission `json:"refused,omitempty"`
	// Alternates are the Markdown addresses that llms.txt gives for pages.
	Alternates map[PageID]string `json:"alternates,omitempty"`
	Records    []Record          `json:"records,omitempty"`
	Sources    []Source          `json:"sources,omitempty"`
	Ignored    IgnoredLinks      `json:"ignored,omitzero"`

	// Stop says that nothing more is fetched. End follows once every admitted URL has its record.
	Stop *Ending `json:"stop,omitempty"`
	End  *Ending `json:"end,omitempty"`
}

// Ending is why and when a run ended.
type Ending struct {
	Status Status    `json:"status"`
	Limit  Limit     `json:"limit,omitempty"`
	At     time.Time `json:"at"`
}

// SeedFacts is what fetching a seed showed.
type SeedFacts struct {
	Seed int    `json:"seed"`
	ID   PageID `json:"id"`
	// Intranet says that the seed lies in a private range that the operator has opened.
	Intranet bool `json:"intranet,omitempty"`
	// MovedTo is where the seed redirected.
	MovedTo string `json:"movedTo,omitempty"`
}

// Admission is a URL that a run has taken on.
type Admission struct {
	ID  PageID `json:"id"`
	URL string `json:"url"`
	// Source is empty for a page.
	Source SourceKind `json:"source,omitempty"`
	// Seed is the index of the seed whose scope holds the URL.
	Seed     int           `json:"seed,omitempty"`
	Depth    int           `json:"depth,omitempty"`
	Via      Via           `json:"via,omitempty"`
	FoundOn  PageID        `json:"foundOn,omitempty"`
	TrapCost int           `json:"trapCost,omitempty"`
	Refusal  *reason.Error `json:"refusal,omitempty"`
}

// SourceKind is a kind of file that names pages.
type SourceKind string

// The kinds of source.
const (
	SourceRobots  SourceKind = "robots.txt"
	SourceSitemap SourceKind = "sitemap"
	SourceLLMS    SourceKind = "llms.txt"
)

// Source is a robots.txt, sitemap or llms.txt that a run consulted.
type Source struct {
	ID         PageID      `json:"id"`
	Kind       SourceKind  `json:"kind"`
	URL        string      `json:"url"`
	HTTPStatus int         `json:"httpStatus,omitempty"`
	Reason     reason.Code `json:"reason,omitempty"`
	Entries    int         `json:"entries"`
	Warnings   []string    `json:"warnings,omitempty"`
}

// The warnings of a source.
const (
	WarnUnreadable = "source-unreadable"
	WarnTruncated  = "source-truncated"
	WarnBlocked    = "source-entries-blocked"
)

// IgnoredLinks counts links that get no record, once for each page that has them.
type IgnoredLinks struct {
	OutOfScope int `json:"outOfScope"`
	Filtered   int `json:"filtered"`
	NotHTTP    int `json:"notHttp"`
	TooDeep    int `json:"tooDeep"`
	TooMany    int `json:"tooMany"`
}

func (l *IgnoredLinks) add(more IgnoredLinks) {
	l.OutOfScope += more.OutOfScope
	l.Filtered += more.Filtered
	l.NotHTTP += more.NotHTTP
	l.TooDeep += more.TooDeep
	l.TooMany += more.TooMany
}

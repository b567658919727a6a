package run

import (
	"maps"
	"slices"
	"time"

	"baleen/pkg/reason"
)

// FormatVersion is the version of the stored format.
const FormatVersion = 1

// maxSources bounds run.json. The journal keeps every source.
const maxSources = 1000

// Status is the state of a run.
type Status string

// The states of a run.
const (
	Running      Status = "RUNNING"
	Complete     Status = "COMPLETE"
	LimitReached Status = "LIMIT_REACHED"
	Cancelled    Status = "CANCELLED"
	// RunFailed is the state of a run that was not cancelled, and accepted no page that it fetched.
	RunFailed Status = "FAILED"
	// Damaged is the state of a run whose journal cannot be read, so that it cannot end or be known to have ended.
	Damaged Status = "DAMAGED"
)

// Limit names a budget that can end a run, by its field in a request.
type Limit string

// The budgets of a run.
const (
	LimitPages    Limit = "maxPages"
	LimitBytes    Limit = "maxBytes"
	LimitDuration Limit = "maxDuration"
)

// Kind tells a crawl from the run that collects a day's single pages.
type Kind string

// The kinds of run.
const (
	KindCrawl Kind = "crawl"
	KindOpen  Kind = "open"
)

// Info is run.json. All of it but Held, Pause and Damage follows from the journal.
type Info struct {
	FormatVersion int `json:"formatVersion"`
	Ref
	Kind   Kind   `json:"kind"`
	Status Status `json:"status"`
	// Collection names the collection that the run refreshes.
	Collection string `json:"collection,omitempty"`
	// Limit names the budget that ended the run.
	Limit Limit `json:"limit,omitempty"`
	// Reason and Rule say why a run has accepted nothing, or only stale copies.
	Reason reason.Code `json:"reason,omitempty"`
	Rule   string      `json:"rule,omitempty"`
	// Held says why a running run makes no progress.
	Held string `json:"held,omitempty"`
	// Pause is set while a running run waits for a site that is in trouble, or has asked it to.
	Pause *Pause `json:"pause,omitempty"`
	// Damage says which of the run's files cannot be read.
	Damage string `json:"damage,omitempty"`
	// Indexed says that the store can find each record by its id, without a scan.
	Indexed bool `json:"indexed,omitempty"`
	// Location is the run's address in an S3 store.
	Location string  `json:"location,omitempty"`
	Request  Request `json:"request"`
	// LoginHeaders are the names of the headers that go to the seed's origin.
	LoginHeaders []string `json:"loginHeaders,omitempty"`
	Counts       Counts   `json:"counts"`
	Sources      []Source `json:"sources,omitempty"`
	// Warnings counts the warnings of all sources.
	Warnings  map[string]int `json:"warnings,omitempty"`
	Versions  Versions       `json:"versions"`
	CreatedAt time.Time      `json:"createdAt"`
	EndedAt   time.Time      `json:"endedAt,omitzero"`
	ExpiresAt time.Time      `json:"expiresAt,omitzero"`
}

// Pause is a time for which a site gets no request.
type Pause struct {
	Until time.Time `json:"until"`
	// HTTPStatus is that of the reply which caused it, or 0 if none came.
	HTTPStatus int `json:"httpStatus,omitempty"`
}

// Counts sums up a run's records.
type Counts struct {
	Admitted    int   `json:"admitted"`
	Waiting     int   `json:"waiting"`
	Scanned     int   `json:"scanned"`
	Bytes       int64 `json:"bytes"`
	Accepted    int   `json:"accepted"`
	Quarantined int   `json:"quarantined"`
	Duplicate   int   `json:"duplicate"`
	Blocked     int   `json:"blocked"`
	Failed      int   `json:"failed"`
	Skipped     int   `json:"skipped"`
	// Stale counts the accepted pages that are copies from an earlier run.
	Stale int `json:"stale,omitempty"`
	// Withheld counts the passages withheld from accepted pages, and WithheldPages those pages.
	Withheld      int `json:"withheld,omitempty"`
	WithheldPages int `json:"withheldPages,omitempty"`

	Reasons      map[reason.Code]int `json:"reasons,omitempty"`
	Changes      map[Change]int      `json:"changes,omitempty"`
	IgnoredLinks IgnoredLinks        `json:"ignoredLinks"`
}

// Versions names what produced a run.
type Versions struct {
	Baleen    string `json:"baleen"`
	Extractor string `json:"extractor"`
	Policy    string `json:"policy"`
	Scanner   string `json:"scanner,omitempty"`
}

// Ended says whether the run is over.
func (i *Info) Ended() bool { return i.Status != Running }

// Failed says whether a crawl came to its end with nothing accepted. Version 0.1.0 stored some of these as complete.
func (i *Info) Failed() bool {
	emptyCrawl := i.Kind == KindCrawl && i.Counts.Accepted == 0
	return i.Status == RunFailed || i.Status == Damaged ||
		emptyCrawl && (i.Status == Complete || i.Status == LimitReached)
}

// Clone returns a copy that later calls of Apply leave alone.
func (i *Info) Clone() Info {
	c := *i
	c.Counts.Reasons = maps.Clone(i.Counts.Reasons)
	c.Counts.Changes = maps.Clone(i.Counts.Changes)
	c.Sources = slices.Clip(i.Sources)
	c.Warnings = maps.Clone(i.Warnings)
	return c
}

// Apply brings run.json up to date with the next batch of the journal.
func (i *Info) Apply(b *Batch) {
	if b.Start != nil {
		*i = *b.Start
	}
	for _, a := range b.Admitted {
		if a.Source == "" {
			i.Counts.Admitted++
			i.Counts.Waiting++
		}
	}
	for n := range b.Records {
		i.addRecord(&b.Records[n])
	}
	for _, s := range b.Sources {
		if len(i.Sources) < maxSources {
			i.Sources = append(i.Sources, s)
		}
		for _, warning := range s.Warnings {
			increment(&i.Warnings, warning)
		}
	}
	i.Counts.IgnoredLinks.add(b.Ignored)
	if b.End != nil {
		i.Status, i.Limit = b.End.Status, b.End.Limit
		i.EndedAt = b.End.At
		if i.Request.Lifetime > 0 {
			i.ExpiresAt = i.EndedAt.Add(time.Duration(i.Request.Lifetime))
		}
	}
}

func (i *Info) addRecord(r *Record) {
	c := &i.Counts
	c.Waiting--
	if r.Scanned() {
		c.Scanned++
		c.Bytes += r.SourceBytes
	}
	switch r.Outcome {
	case Accepted:
		c.Accepted++
		if r.Stale != nil {
			c.Stale++
		}
	case Quarantined:
		c.Quarantined++
	case Duplicate:
		c.Duplicate++
	case Blocked:
		c.Blocked++
	case Failed:
		c.Failed++
	case Skipped:
		c.Skipped++
	}
	if r.Outcome == Accepted && r.Withheld > 0 {
		c.Withheld += r.Withheld
		c.WithheldPages++
	}
	if r.Reason != "" {
		increment(&c.Reasons, r.Reason)
	}
	if r.Change != "" {
		increment(&c.Changes, r.Change)
	}
	if r.ScannerVersion != "" {
		i.Versions.Scanner = r.ScannerVersion
	}
	switch {
	case c.Accepted > c.Stale:
		i.Reason, i.Rule = "", ""
	case r.Reason != "" && (i.Reason == "" || i.Reason == reason.Filtered):
		i.Reason, i.Rule = r.Reason, r.Rule
	case r.Stale != nil && (i.Reason == "" || i.Reason == reason.Filtered):
		i.Reason, i.Rule = r.Stale.Reason, r.Stale.Rule
	}
}

func increment[K comparable](counts *map[K]int, key K) {
	if *counts == nil {
		*counts = map[K]int{}
	}
	(*counts)[key]++
}

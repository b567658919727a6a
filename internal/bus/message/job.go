// Package message holds all that the services say to each other.
package message

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"baleen/internal/run"
	"baleen/internal/run/exception"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

// Job is one fetch, with all that a worker needs for it.
type Job struct {
	Run string `json:"run"`
	// Token names this attempt. The frontier drops a result whose token is not out.
	Token string     `json:"token"`
	ID    run.PageID `json:"id"`
	// URL is a seed as it was typed, or else a URL that has passed a scan.
	URL string `json:"url"`
	// Source is empty for a page.
	Source run.SourceKind `json:"source,omitempty"`
	Via    run.Via        `json:"via,omitempty"`
	Depth  int            `json:"depth,omitempty"`
	// Open marks a single page that a caller is waiting for. It has no scope, and its links are not wanted.
	Open     bool `json:"open,omitempty"`
	Intranet bool `json:"intranet,omitempty"`
	// Interval is the least time between two requests to a host, which a page's subresources keep to.
	Interval time.Duration `json:"interval,omitempty"`
	// OwnServices are where the frontier and its store are, which a worker must keep closed.
	OwnServices []string `json:"ownServices,omitempty"`

	Areas    []scope.Area    `json:"areas,omitempty"`
	Include  []string        `json:"include,omitempty"`
	Exclude  []string        `json:"exclude,omitempty"`
	PathOnly bool            `json:"pathOnly,omitempty"`
	Options  run.PageOptions `json:"options,omitzero"`
	Policy   verdict.Policy  `json:"policy"`
	// Exceptions are the tenant's for the URL's site.
	Exceptions []exception.ID `json:"exceptions,omitempty"`
	// Sampling says that the run lists most links without a fetch, so the worker judges them by robots.txt.
	Sampling bool `json:"sampling,omitempty"`
	// Review asks for the page's flagged passages in place of the page.
	Review bool `json:"review,omitempty"`
	// Render lets the worker use a browser. Without it, a page that needs one comes back with WantsBrowser.
	Render bool `json:"render,omitempty"`
	// Alternate is the page's Markdown address from llms.txt.
	Alternate string `json:"alternate,omitempty"`
	// Login is a sealed login.Login.
	Login []byte `json:"login,omitempty"`
	// Settings is a hash of the run's options, which goes into a page's fingerprint.
	Settings string    `json:"settings,omitempty"`
	Previous *Previous `json:"previous,omitempty"`
	// Copy makes the job that of judging the page's last good copy, with no fetch.
	Copy *Copy `json:"copy,omitempty"`
}

// Previous is what a recrawl knows of a page that was accepted before.
type Previous struct {
	FinalURL string `json:"finalUrl"`
	run.Validators
}

// Result is a worker's answer to a job.
type Result struct {
	Run   string `json:"run"`
	Token string `json:"token"`
	// Lost says that the job was redelivered because a worker died holding it. Nothing was fetched.
	Lost bool `json:"lost,omitempty"`
	// Converting makes this a notice that the job has downloaded a document, and asks no more of its host.
	// Only CrawlDelay is set besides. The result follows.
	Converting bool `json:"converting,omitempty"`
	// Record holds what the worker found. The frontier fills in which URL it is about.
	Record run.Record `json:"record"`
	// NotModified says that the page of Job.Previous still stands.
	NotModified bool `json:"notModified,omitempty"`
	// WantsBrowser says that the page is better read in a browser, and HasBrowser that this worker has one.
	WantsBrowser bool `json:"wantsBrowser,omitempty"`
	HasBrowser   bool `json:"hasBrowser,omitempty"`
	// Transient says that the failure in Record may pass.
	Transient  bool          `json:"transient,omitempty"`
	RetryAfter time.Duration `json:"retryAfter,omitempty"`
	// CrawlDelay is that of the job's host, or nil if its robots.txt was not read.
	CrawlDelay *time.Duration `json:"crawlDelay,omitempty"`
	// Subrequests counts the requests for the page's subresources, by scope.PacedHost.
	Subrequests map[string]int `json:"subrequests,omitempty"`
	// Intranet and MovedTo are what a seed's fetch showed. See run.SeedFacts.
	Intranet bool   `json:"intranet,omitempty"`
	MovedTo  string `json:"movedTo,omitempty"`

	// Review answers a Job.Review.
	Review *PageReview `json:"review,omitempty"`

	// Refused are the links that the guard refused as they were written.
	Refused    map[string]*reason.Error `json:"refused,omitempty"`
	OtherLinks int                      `json:"otherLinks,omitempty"`
	Sitemaps   []string                 `json:"sitemaps,omitempty"`
	Links      []string                 `json:"-"`
	Markdown   []byte                   `json:"-"`
}

// Encode writes a line of JSON, a line of links and the Markdown, which spares the bulk from escaping.
// A serialized URL holds no space.
func (r *Result) Encode() ([]byte, error) {
	head, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("encoding a result: %w", err)
	}
	size := len(head) + len(r.Markdown) + 2
	for _, link := range r.Links {
		size += len(link) + 1
	}
	data := append(append(make([]byte, 0, size), head...), '\n')
	for _, link := range r.Links {
		data = append(append(data, link...), ' ')
	}
	return append(append(data, '\n'), r.Markdown...), nil
}

// DecodeResult reads what Encode wrote. The Markdown aliases data.
func DecodeResult(data []byte) (*Result, error) {
	parts := bytes.SplitN(data, []byte("\n"), 3)
	if len(parts) != 3 {
		return nil, errors.New("a result has three parts")
	}
	r := &Result{Markdown: parts[2]}
	if links := bytes.TrimSpace(parts[1]); len(links) > 0 {
		r.Links = strings.Split(string(links), " ")
	}
	return r, run.Decode(parts[0], r)
}

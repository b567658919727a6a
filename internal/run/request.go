package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"baleen/internal/run/scope"
	"baleen/pkg/extract"
)

// Limits on a request.
const (
	DefaultMaxPages = 10_000
	MaxSeeds        = 100_000
	MaxDelay        = Duration(10 * time.Minute)
)

// How a run uses sitemaps and llms.txt.
const (
	SitemapInclude = "include"
	SitemapSkip    = "skip"
	SitemapOnly    = "only"
)

// PageOptions shape the Markdown of each page.
type PageOptions struct {
	FullPage       bool    `json:"fullPage,omitempty"`
	Images         bool    `json:"images,omitempty"`
	Select         Strings `json:"select,omitempty"`
	Drop           Strings `json:"drop,omitempty"`
	PreferMarkdown bool    `json:"preferMarkdown,omitempty"`
	Render         Render  `json:"render,omitempty"`
	// WaitFor is a time, such as 2s, or a CSS selector.
	WaitFor string    `json:"waitFor,omitempty"`
	Links   LinkStyle `json:"links,omitempty" enum:"inline,text"`
	DocumentOptions
}

// Extract returns the options that concern the extractor.
func (o PageOptions) Extract() extract.Options {
	return extract.Options{
		FullPage: o.FullPage, Images: o.Images, Select: o.Select, Drop: o.Drop, TextLinks: o.Links == LinksText,
	}
}

// Validate names the first mistake in the options.
func (o PageOptions) Validate() error {
	if err := o.validateRendering(); err != nil {
		return err
	}
	if err := checkPatterns(o.Select, o.Drop); err != nil {
		return err
	}
	if err := cmp.Or(o.Links.Validate(), o.validate()); err != nil {
		return err
	}
	return o.Extract().Validate()
}

// Request is what a run was asked to do. It holds no secret, and is stored in run.json.
type Request struct {
	URLs []string `json:"urls,omitempty"`
	// Depth is nil for no limit. The seed is at depth 0.
	Depth       *int       `json:"depth,omitempty"`
	MaxPages    int        `json:"maxPages,omitempty"`
	MaxBytes    Size       `json:"maxBytes,omitempty"`
	MaxDuration Duration   `json:"maxDuration,omitempty"`
	Scope       scope.Mode `json:"scope,omitempty"`
	Include     Strings    `json:"include,omitempty"`
	Exclude     Strings    `json:"exclude,omitempty"`
	// PathOnly makes Include and Exclude match a URL's path without its query.
	PathOnly bool     `json:"pathOnly,omitempty"`
	Sitemap  string   `json:"sitemap,omitempty"`
	Since    string   `json:"since,omitempty"`
	Lifetime Duration `json:"lifetime,omitempty"`
	// IgnoreQuery fetches only the first of the URLs that differ in nothing but their query.
	IgnoreQuery bool `json:"ignoreQuery,omitempty"`
	// Delay is the least time between the starts of two of the run's fetches from one host.
	Delay Duration `json:"delay,omitempty"`
	// Sample, if set, is how many pages are fetched. The others are only listed.
	Sample int `json:"sample,omitempty"`
	PageOptions
}

// Same says whether two requests, or two sets of options, would be stored alike. An empty list equals a missing one.
func Same[T Request | PageOptions](a, b T) bool {
	first, _ := json.Marshal(a) // plain values
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

// WithDefaults fills in what the caller left out.
func (r Request) WithDefaults() Request {
	r.MaxPages = cmp.Or(r.MaxPages, DefaultMaxPages)
	r.Scope = cmp.Or(r.Scope, scope.Origin)
	r.Sitemap = cmp.Or(r.Sitemap, SitemapInclude)
	return r
}

// Validate names the first mistake in a request that has its defaults. It does not parse the seeds.
func (r Request) Validate() error {
	switch {
	case len(r.URLs) == 0:
		return errors.New("give at least one URL")
	case len(r.URLs) > MaxSeeds:
		return fmt.Errorf("a run takes at most %d URLs", MaxSeeds)
	case r.Depth != nil && *r.Depth < 0:
		return errors.New("depth must be 0 or more")
	case r.MaxPages < 1:
		return errors.New("the page limit must be 1 or more")
	case !slices.Contains([]scope.Mode{scope.Origin, scope.Path, scope.Domain}, r.Scope):
		return errors.New("scope must be origin, path or domain")
	case !slices.Contains([]string{SitemapInclude, SitemapSkip, SitemapOnly}, r.Sitemap):
		return errors.New("sitemap must be include, skip or only")
	case r.Delay > MaxDelay:
		return fmt.Errorf("the delay must be at most %v", MaxDelay)
	case r.Sample < 0:
		return errors.New("sample must be 1 or more")
	case r.Since != "" && !ValidID(r.Since):
		return errors.New("since must be the id of a run")
	}
	if err := checkPatterns(r.Include, r.Exclude, r.Select, r.Drop); err != nil {
		return err
	}
	if err := checkExpressions(r.Include, r.Exclude); err != nil {
		return err
	}
	if _, err := scope.NewFilter(r.Include, r.Exclude, r.PathOnly); err != nil {
		return err
	}
	return r.PageOptions.Validate()
}

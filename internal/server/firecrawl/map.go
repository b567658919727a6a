package firecrawl

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const (
	defaultMapLinks, maxMapLinks = 5000, 100_000
	// defaultMapTime stays below the idle time-out that proxies commonly have.
	defaultMapTime = 45 * time.Second
	// mapGrace is for the run to stop, and then for reading its links. The SDK allows 5 s over the time-out.
	mapGrace = 2 * time.Second
	// mapLifetime frees the run's bucket: its caller wanted only the list.
	mapLifetime = run.Duration(time.Hour)
)

type link struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

type siteMap struct {
	Success bool   `json:"success"`
	ID      string `json:"id"`
	Links   []link `json:"links"`
	Warning string `json:"warning,omitempty"`
}

type mapOptions struct {
	request     run.Request
	search      string
	limit       int
	ignoreQuery bool
}

func readMap(f fields) mapOptions {
	o := mapOptions{
		request: run.Request{
			URLs: readSeed(f), Sitemap: f.text("sitemap"), Scope: scope.Origin, Lifetime: mapLifetime,
			MaxDuration: run.Duration(cmp.Or(readTimeout(f), defaultMapTime)), PageOptions: run.PageOptions{FullPage: true},
		},
		search:      strings.TrimSpace(f.text("search")),
		limit:       f.number("limit", maxMapLinks),
		ignoreQuery: f.flag("ignoreQueryParameters", true),
	}
	area := areaOf(o.request.URLs[0], scope.Origin)
	_, host, _ := strings.Cut(area.Origin, "://")
	subdomains := f.flag("includeSubdomains", strings.TrimPrefix(host, "www.") == area.Site)
	if len(area.Folder) > 1 {
		o.request.Scope = scope.Path
	} else if subdomains {
		o.request.Scope = scope.Domain
	}
	if len([]rune(o.search)) > search.MaxQuery {
		f.problem("search has at most %d characters", search.MaxQuery)
	}
	if o.search == "" { // a search needs more pages to choose from
		o.request.MaxPages = o.limit
	}
	o.limit = cmp.Or(o.limit, defaultMapLinks)
	f.ignore("ignoreCache")
	f.refuse(noLocation, "location")
	return o
}

// mapSite crawls for a short time, because a URL may be returned only if an accepted page has it.
func (s *service) mapSite(r *http.Request) (any, error) {
	f, err := readFields(r)
	if err != nil {
		return nil, err
	}
	ctx := r.Context()
	o := readMap(f)
	if err := f.finish(); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(time.Duration(o.request.MaxDuration) + mapGrace)
	info, err := s.submit(r, ops.Submission{Request: o.request})
	if err != nil {
		return nil, err
	}
	info, err = s.await(ctx, info.ID, deadline)
	if err != nil {
		return nil, err
	}
	if info.Counts.Accepted == 0 {
		if info.Reason == "" || info.Reason == reason.LimitReached {
			info.Reason, info.Rule = reason.FetchTimeout, ""
		}
		return nil, failureOf(new(run.Refusal(reason.New(info.Reason, info.Rule))))
	}
	links, err := s.listLinks(ctx, &info, o)
	if err == nil && o.search != "" {
		err = s.rank(ctx, info.ID, links, o.search)
	}
	reply := siteMap{Success: true, ID: info.ID, Links: links[:min(len(links), o.limit)]}
	if info.Status != run.Complete && len(links) < o.limit {
		reply.Warning = "the site was not read to its end, so the list may be short: give a longer timeout, or crawl it"
	}
	return reply, err
}

// await returns a run once it has ended, at the deadline, or when the server shuts down.
func (s *service) await(ctx context.Context, runID string, deadline time.Time) (run.Info, error) {
	for {
		began, wait := time.Now(), min(time.Until(deadline), tenantops.MaxRemoteWait)
		info, err := s.ops.Status(ctx, runID, wait)
		if err != nil || info.Ended() || time.Since(began) < tenantops.MaxRemoteWait-mapGrace {
			return info, err
		}
	}
}

// listLinks returns the accepted pages, and then what they link to that the run did not get to.
func (s *service) listLinks(ctx context.Context, info *run.Info, o mapOptions) ([]link, error) {
	list := linkList{ignoreQuery: o.ignoreQuery, seen: map[string]bool{}, settled: map[string]bool{}}
	var accepted []run.Record
	for listing := (ops.RecordPage{More: true}); listing.More && !list.full(); {
		var err error
		listing, err = s.ops.Records(ctx, info.ID, ops.Query{Cursor: listing.Cursor, Limit: recordsAtOnce})
		if err != nil {
			return nil, fmt.Errorf("listing the records for a map: %w", err)
		}
		for _, record := range listing.Records {
			if record.Outcome == run.Accepted {
				accepted = append(accepted, record)
				list.add(link{URL: cmp.Or(record.FinalURL, record.URL), Title: record.Title})
			}
			if record.Reason != reason.LimitReached && record.Reason != reason.Cancelled {
				list.settled[scope.Canonical(record.URL)] = true
			}
		}
	}
	if info.Status == run.Complete || len(accepted) == 0 || o.request.Sitemap == run.SitemapOnly {
		return list.links, nil
	}
	area := areaOf(cmp.Or(accepted[0].FinalURL, accepted[0].URL), o.request.Scope)
	deadline := time.Now().Add(mapGrace)
	for i := 0; i < len(accepted) && !list.full() && time.Now().Before(deadline); i++ {
		page, err := s.ops.Read(ctx, info.ID, &accepted[i])
		if err != nil {
			return nil, fmt.Errorf("reading a page for its links: %w", err)
		}
		for _, address := range linksOf(page.Markdown) {
			if u, _ := weburl.Parse(address); area.Contains(u) && !list.settled[scope.Canonical(u.String())] {
				list.add(link{URL: u.WithoutFragment().String()})
			}
		}
	}
	return list.links, nil
}

type linkList struct {
	links       []link
	size        int
	ignoreQuery bool
	// seen has what is listed, and settled the URLs whose outcome is known.
	seen, settled map[string]bool
}

func (l *linkList) full() bool { return l.size > maxReplyBytes }

func (l *linkList) add(next link) {
	key := scope.Canonical(next.URL)
	if l.ignoreQuery {
		key, _, _ = strings.Cut(key, "?")
	}
	if !l.seen[key] && !l.full() {
		l.seen[key] = true
		l.links = append(l.links, next)
		l.size += len(`{"url":"","title":""},`) + len(next.URL) + len(next.Title)
	}
}

// rank puts first the links whose URL or title has most of the words, and among equals those whose text matches best.
func (s *service) rank(ctx context.Context, runID string, links []link, query string) error {
	results, err := s.ops.Find(ctx, runID, search.Query{Text: query, Limit: search.MaxLimit, Unfolded: true})
	scores := map[string]float64{}
	for place, hit := range slices.Backward(results.Hits) {
		scores[hit.URL] = 1 / float64(place+2)
	}
	words := strings.Fields(strings.ToLower(query))
	for _, l := range links {
		name := strings.ToLower(l.URL + " " + l.Title)
		for _, word := range words {
			if strings.Contains(name, word) {
				scores[l.URL]++
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(scores[b.URL], scores[a.URL]) })
	return err
}

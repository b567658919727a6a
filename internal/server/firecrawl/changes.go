package firecrawl

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/identity"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
)

// keptVersions is for how many later fetches of a page a job can still be read with the same changes.
const keptVersions = 10

type changeTracking struct {
	PreviousScrapeAt *time.Time `json:"previousScrapeAt"`
	ChangeStatus     string     `json:"changeStatus"`
	Visibility       string     `json:"visibility"`
	Diff             *diff      `json:"diff,omitempty"`
}

// version is one fetch of a page. Its text stays in its run, and goes when that is deleted.
type version struct {
	Run  string     `json:"runId"`
	Page run.PageID `json:"pageId"`
	At   time.Time  `json:"at"`
	// Hash is empty if the page was gone.
	Hash string `json:"markdownHash,omitempty"`
}

// history holds the newest versions of a page that callers were given with changeTracking, oldest first.
type history struct {
	Versions []version `json:"versions"`
	// Cut says that older ones were dropped.
	Cut bool `json:"cut,omitempty"`
}

// place returns where a version stands in the history, or belongs.
func (h *history) place(v version) (at int, known bool) {
	at = slices.IndexFunc(h.Versions, func(other version) bool { return other.Run == v.Run && other.Page == v.Page })
	if at >= 0 {
		return at, true
	}
	at = len(h.Versions)
	for at > 0 && h.Versions[at-1].At.After(v.At) {
		at--
	}
	return at, false
}

func (h *history) insert(at int, v version) {
	h.Versions = slices.Insert(h.Versions, at, v)
	if len(h.Versions) > keptVersions {
		h.Versions, h.Cut = h.Versions[1:], true
	}
}

// trackingKey names what is tracked for the caller's tenant, under a tag.
func trackingKey(ctx context.Context, tag, address string) string {
	return identity.From(ctx).Tenant + "/" + strings.TrimPrefix(run.Hash([]byte(tag+" "+address)), "sha256:")
}

func isGone(r *run.Record) bool {
	return r.Reason == reason.HTTPError && (r.HTTPStatus == http.StatusNotFound || r.HTTPStatus == http.StatusGone)
}

// trackChanges compares a page with its version before, and notes it for the next. The page is accepted or gone.
// One that is gone gets no changeTracking unless it had content before.
func (s *service) trackChanges(ctx context.Context, asked formats, page *ops.Page, d *document) error {
	key := trackingKey(ctx, asked.tag, scope.Canonical(page.URL))
	h, _, err := s.histories.Get(ctx, key)
	if err != nil {
		return err
	}
	now := version{Run: page.Run, Page: page.ID, At: page.RetrievedAt, Hash: page.MarkdownHash}
	if now.At.IsZero() || page.Stale != nil { // its place is that of the run which asked
		now.At = time.Now().UTC()
	}
	at, known := h.place(now)
	var before version
	if at > 0 {
		before = h.Versions[at-1]
	} else if h.Cut {
		d.warn("the page has been tracked too often since to tell its change")
		return nil
	}
	if now.Hash == "" && before.Hash == "" {
		return nil
	}
	if !known {
		h.insert(at, now)
		if err := s.histories.Put(ctx, key, h); err != nil {
			return fmt.Errorf("noting a page's version: %w", err)
		}
	}
	d.ChangeTracking = compare(before, now)
	if asked.diff && d.ChangeTracking.ChangeStatus == "changed" {
		return s.addDiff(ctx, before, page, d)
	}
	return nil
}

func compare(before, now version) *changeTracking {
	c := &changeTracking{ChangeStatus: "changed", Visibility: "visible"}
	if before.Run != "" {
		c.PreviousScrapeAt = &before.At
	}
	switch {
	case now.Hash == "":
		c.ChangeStatus = "removed"
	case before.Hash == "":
		c.ChangeStatus = "new"
	case before.Hash == now.Hash:
		c.ChangeStatus = "same"
	}
	return c
}

func (s *service) addDiff(ctx context.Context, before version, page *ops.Page, d *document) error {
	old, err := s.ops.Page(ctx, before.Run, before.Page)
	if err == nil && old.Outcome == run.Duplicate {
		old, err = s.ops.Page(ctx, before.Run, old.DuplicateOf)
	}
	if apierr.Is(err, apierr.NotFound) || apierr.Is(err, apierr.Conflict) {
		d.warn("there is no diff, as the run with the version before is deleted or damaged")
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading a page's version before: %w", err)
	}
	d.ChangeTracking.Diff = diffOf(old.Markdown, page.Markdown)
	return nil
}

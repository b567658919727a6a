package ops

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/exception"
	"baleen/internal/run/runstore"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// One call reviews reviewBatch pages, reviewsAtOnce at a time, which takes MaxOpenTimeout at worst.
const (
	reviewBatch   = 20
	reviewsAtOnce = 4
)

// ReviewRequest asks for the flagged passages of one page of a run, or else of its next flagged pages.
type ReviewRequest struct {
	Page   run.PageID
	Cursor string
	// Header is needed for a run that had login headers, since they were dropped when it ended.
	Header http.Header
}

// Review is the flagged text of some pages, as their sites serve them now.
type Review struct {
	Passages []exception.Passage `json:"passages" nullable:"false"`
	Pages    []ReviewedPage      `json:"pages" nullable:"false"`
	// Next is the cursor for the run's further flagged pages, if it has any.
	Next string `json:"next,omitempty"`
}

// ReviewedPage is how the review of one page went.
type ReviewedPage struct {
	ID       run.PageID `json:"id"`
	URL      string     `json:"url"`
	Passages int        `json:"passages"`
	// Incomplete says that the page has findings which no exception can release, or more than can be shown.
	Incomplete bool `json:"incomplete,omitempty"`
	// Reason says why the page could not be reviewed.
	Reason reason.Code `json:"reason,omitempty"`
}

func isFlagged(r *run.Record) bool {
	return r.Decision == verdict.Warn || r.Reason == reason.PromptInjection
}

// Review fetches blocked and warned pages afresh, and returns each flagged passage once. It stores nothing.
func (t Tenant) Review(ctx context.Context, id string, r ReviewRequest) (Review, error) {
	info, err := t.Info(ctx, id)
	if err != nil {
		return Review{}, err
	}
	if len(info.LoginHeaders) > 0 && len(r.Header) == 0 {
		return Review{}, leaderError(message.NeedsLogin)
	}
	records, next, err := t.recordsToReview(ctx, id, r)
	if err != nil {
		return Review{}, err
	}
	commands, err := t.reviewCommands(ctx, &info, records, r)
	if err != nil {
		return Review{}, err
	}
	replies := make([]message.Reply, len(records))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(reviewsAtOnce)
	for i, command := range commands {
		group.Go(func() (err error) {
			replies[i], err = t.service.send(ctx, command)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Review{}, err
	}
	review := sumUp(records, replies)
	review.Next = next
	return review, nil
}

func (t Tenant) recordsToReview(
	ctx context.Context, id string, r ReviewRequest,
) (_ []run.Record, next string, _ error) {
	if r.Page != 0 {
		record, err := t.service.store.Record(ctx, t.Ref(id), r.Page)
		if err != nil {
			return nil, "", publicError(err, "page")
		}
		if !isFlagged(record) {
			return nil, "", apierr.Errorf(apierr.Conflict,
				"the scan flagged nothing on that page, so there is nothing to review")
		}
		return []run.Record{*record}, "", nil
	}
	at, err := runstore.ParseCursor(r.Cursor)
	if err != nil {
		return nil, "", invalid(err)
	}
	records, after, more, err := t.service.store.Window(ctx, t.Ref(id), at, reviewBatch, isFlagged)
	if more {
		next = after.String()
	}
	return records, next, publicError(err, "run")
}

// reviewCommands asks for each page as the run did: with its options and its login, and with no wider reach.
func (t Tenant) reviewCommands(
	ctx context.Context, info *run.Info, records []run.Record, r ReviewRequest,
) (commands []*message.Command, err error) {
	seeds := info.Request.URLs
	if info.Kind == run.KindOpen && len(r.Header) > 0 {
		if r.Page == 0 {
			return nil, apierr.Errorf(apierr.Invalid, "headers go to one origin, so name one page of this run")
		}
		seeds = []string{records[0].URL}
	}
	common := message.Command{Op: message.Review, Ref: t.Ref(""), Wait: DefaultOpenTimeout}
	if err := t.service.attachLogin(&common, seeds, r.Header); err != nil {
		return nil, err
	}
	var intranets []string
	if slices.ContainsFunc(records, func(r run.Record) bool { return r.Via != run.ViaSeed }) {
		intranets, err = t.service.store.IntranetSeeds(ctx, info)
		if err != nil {
			return nil, publicError(err, "run")
		}
	}
	for _, record := range records {
		command := common
		command.Request = run.Request{URLs: []string{record.URL}, PageOptions: info.Request.PageOptions}
		hasItsSite := func(seed string) bool { return siteOf(seed) == siteOf(record.URL) }
		command.Target = message.ReviewTarget{Via: record.Via, Intranet: slices.ContainsFunc(intranets, hasItsSite)}
		if record.Selection == run.ByLLMS {
			command.Target.Alternate, err = t.service.store.Alternate(ctx, info.Ref, record.ID)
			if err != nil {
				return nil, publicError(err, "run")
			}
		}
		commands = append(commands, &command)
	}
	return commands, nil
}

// siteOf takes a URL that a run has stored, and which therefore parses.
func siteOf(address string) string {
	u, _ := weburl.Parse(address)
	return scope.Site(u)
}

func sumUp(records []run.Record, replies []message.Reply) Review {
	tally := exception.Tally{Passages: []exception.Passage{}}
	pages := make([]ReviewedPage, len(records))
	for i, record := range records {
		pages[i] = ReviewedPage{ID: record.ID, URL: record.URL, Reason: replies[i].Record.Reason}
		found := replies[i].Review
		if found == nil {
			continue
		}
		pages[i].Passages, pages[i].Incomplete = len(found.Passages), found.Incomplete
		for _, p := range found.Passages {
			p.Text, p.Address = inert(p.Text), inert(p.Address)
			p.Pages, p.URL = 1, record.URL
			tally.Add(p)
		}
	}
	return Review{Passages: tally.Passages, Pages: pages}
}

// inert replaces the characters that could drive a terminal, break a line, or reorder what a reviewer reads.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}

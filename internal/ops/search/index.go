package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"baleen/internal/apierr"
	"baleen/internal/run"
)

const (
	// segmentBytes is the Markdown in a full segment.
	segmentBytes = 1 << 20
	readsAtOnce  = 16
)

// index covers the first of a run's accepted pages: all of them, unless the cache is too small.
type index struct {
	// lock is held while the index grows, so that callers wait for one build.
	lock     *semaphore.Weighted
	segments []*segment
	covered  int
	full     bool
}

// segments returns segments that cover the run's accepted pages for a query's terms.
func (s *Searcher) segments(ctx context.Context, e *entry, terms weights) ([]*segment, error) {
	kept, rest, err := s.extend(ctx, e)
	if err != nil {
		return nil, err
	}
	// What the cache has no room for is read again for each query.
	uncached, err := s.build(ctx, e.ref, batches(rest), terms)
	return append(kept, uncached...), err
}

// extend indexes the pages that are new, and returns those that did not fit.
// It keeps each step, so a caller who gives up and asks again does not start over.
func (s *Searcher) extend(ctx context.Context, e *entry) (segments []*segment, rest []*page, err error) {
	x := &e.index
	if err := x.lock.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	defer x.lock.Release(1)
	pages := e.catalog.acceptedPages()
	for step := range slices.Chunk(batches(pages[x.covered:]), maxWorkers) {
		if x.full || e.bytes.Load() >= s.maxBytes {
			x.full = true
			break
		}
		added := len(slices.Concat(step...))
		keep := len(x.segments)
		var growth int64
		// Small segments at the end are built again with the new pages, or a running run would get one for each query.
		for keep > 0 && worthJoining(x.segments[keep-1].pages, step[0]) {
			keep--
			step[0] = slices.Concat(x.segments[keep].pages, step[0])
			growth -= x.segments[keep].bytes()
		}
		built, err := s.build(ctx, e.ref, step, nil)
		if err != nil {
			return nil, nil, err
		}
		for _, segment := range built {
			growth += segment.bytes()
		}
		if e.bytes.Load()+growth > s.maxBytes {
			x.full = true
			break
		}
		x.segments = append(x.segments[:keep], built...)
		x.covered += added
		s.grow(e, growth)
	}
	return slices.Clone(x.segments), pages[x.covered:], nil
}

// worthJoining holds for a segment no larger than what follows it, so a page is indexed a logarithmic number of times.
func worthJoining(older, newer []*page) bool {
	return textBytes(older) <= textBytes(newer) && textBytes(older)+textBytes(newer) <= segmentBytes/2
}

func textBytes(pages []*page) (bytes int) {
	for _, p := range pages {
		bytes += p.MarkdownBytes + len(p.Title)
	}
	return bytes
}

// batches cuts pages into groups that each fill a segment.
func batches(pages []*page) (all [][]*page) {
	start, bytes := 0, 0
	for i := range pages {
		bytes += textBytes(pages[i : i+1])
		if bytes >= segmentBytes || i == len(pages)-1 {
			all = append(all, pages[start:i+1])
			start, bytes = i+1, 0
		}
	}
	return all
}

func (s *Searcher) build(ctx context.Context, ref run.Ref, batches [][]*page, only weights) ([]*segment, error) {
	segments := make([]*segment, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxWorkers)
	for i, batch := range batches {
		group.Go(func() error {
			return s.work(ctx, func() error {
				pages := slices.DeleteFunc(slices.Clone(batch), func(p *page) bool { return p.replaced.Load() })
				markdown, err := s.read(ctx, ref, pages)
				if err != nil {
					return err
				}
				segments[i] = newSegment(pages, markdown, only)
				return nil
			})
		})
	}
	return segments, group.Wait()
}

// work runs a CPU-heavy function once one of the workers is free.
func (s *Searcher) work(ctx context.Context, do func() error) error {
	if err := s.workers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.workers.Release(1)
	return do()
}

// isDamage says whether an error from reading a run is about what was stored, and not about the store.
func isDamage(err error) bool { return apierr.Is(err, apierr.Conflict) }

// read returns the Markdown of each page, checked against its record. A damaged page is marked, and has none.
func (s *Searcher) read(ctx context.Context, ref run.Ref, pages []*page) ([]string, error) {
	markdown := make([]string, len(pages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for i, p := range pages {
		group.Go(func() error {
			stored, err := s.service.Read(ctx, ref, &p.Record)
			markdown[i] = stored.Markdown
			if isDamage(err) {
				p.damaged.Store(true)
				return nil
			}
			return err
		})
	}
	return markdown, group.Wait()
}

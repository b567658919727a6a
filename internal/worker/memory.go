package worker

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

const (
	// minTree is counted for every page, so that one with a few unclosed tags is parsed only once.
	minTree = 4 << 20
	// bytesPerNode turns an estimate into a limit on nodes that an ordinary page stays within.
	bytesPerNode = 350
)

// memory bounds what a worker holds, so that a burst of large pages slows it and does not kill it.
// A job takes from the bounds in this order, so jobs cannot deadlock.
type memory struct {
	bodies *bodyBudget
	// parsers counts parse trees, which are many times their page. More than one for each core gains nothing.
	// Single pages have their own, so that they do not queue behind a crawl's.
	parsers, openParsers *semaphore.Weighted
	// trees counts their likely bytes, so that more cores do not need more memory.
	trees    *semaphore.Weighted
	maxTrees int64
	// texts counts the bytes of extracted pages that wait for a scan or for the frontier.
	texts    *semaphore.Weighted
	maxTexts int64
}

func newMemory(inFlight int64, cores int) *memory {
	return &memory{
		bodies:      newBodyBudget(inFlight),
		parsers:     semaphore.NewWeighted(int64(cores)),
		openParsers: semaphore.NewWeighted(int64(cores)),
		trees:       semaphore.NewWeighted(4 * inFlight),
		maxTrees:    4 * inFlight,
		texts:       semaphore.NewWeighted(inFlight),
		maxTexts:    inFlight,
	}
}

// reservation is what one job holds of a worker's memory.
type reservation struct {
	body      bodyShare
	textBytes int64
	// isDocument says that it is taken from the memory of documents.
	isDocument bool
}

func (j *jobRun) budget() *memory {
	if j.reserved.isDocument {
		return j.documents.memory
	}
	return j.memory
}

func (j *jobRun) reserveBody(ctx context.Context, n int64) error {
	// All crawls share one group. Each tenant's single pages, which share a run, have their own.
	group := ""
	if j.job.Open {
		group = j.job.Run
	}
	return j.budget().bodies.grow(ctx, &j.reserved.body, group, n)
}

// parseWithin waits for a core and for the memory that estimate names, and then calls parse. That returns the bytes
// of the text that it made, which the job holds until release.
func (j *jobRun) parseWithin(ctx context.Context, estimate, parse func() int64) error {
	parsers := j.budget().parsers
	if j.job.Open {
		parsers = j.budget().openParsers
	}
	if err := parsers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer parsers.Release(1)
	tree := min(estimate(), j.budget().maxTrees)
	if err := j.budget().trees.Acquire(ctx, tree); err != nil {
		return err
	}
	defer j.budget().trees.Release(tree)
	size := min(parse(), j.budget().maxTexts)
	if err := j.budget().texts.Acquire(ctx, size); err != nil {
		return err
	}
	j.reserved.textBytes = size
	return nil
}

// convert converts a page within the worker's memory. The job holds the document until release.
//
// A small page can grow into a huge tree, as unclosed tags are copied. So a page is first held to the nodes that its
// estimate pays for. If it has more, it starts again with all the memory for trees.
func (j *jobRun) convert(ctx context.Context, page extract.Page, options extract.Options) (*extract.Document, error) {
	limited := options
	doc, err := j.convertWithin(ctx, page, &limited, func() int64 {
		estimate := minTree + extract.MemoryEstimate(page)
		limited.MaxNodes = int(min(estimate/bytesPerNode, extract.DefaultMaxNodes))
		return estimate
	})
	if cause := reason.Of(err); cause == nil || cause.Rule != "max-nodes" || limited.MaxNodes == extract.DefaultMaxNodes {
		return doc, err
	}
	return j.convertWithin(ctx, page, &options, func() int64 { return j.budget().maxTrees })
}

// convertWithin converts a page once. It reads options after it has called estimate.
func (j *jobRun) convertWithin(
	ctx context.Context, page extract.Page, options *extract.Options, estimate func() int64,
) (*extract.Document, error) {
	var convertErr error
	err := j.parseWithin(ctx, estimate, func() int64 {
		defer j.metrics.time("extract").ObserveDuration()
		j.doc, convertErr = extract.Extract(page, *options)
		if convertErr != nil {
			return 0
		}
		return int64(len(j.doc.SecurityText))
	})
	return j.doc, cmp.Or(err, convertErr)
}

// release gives back all that the job holds.
func (j *jobRun) release() {
	if j.doc != nil {
		j.doc.Release()
	}
	j.budget().bodies.release(&j.reserved.body)
	j.budget().texts.Release(j.reserved.textBytes)
	j.doc, j.reserved = nil, reservation{}
}

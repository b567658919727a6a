package worker

import (
	"bytes"
	"context"

	"golang.org/x/sync/semaphore"

	"baleen/internal/run/convert"
	"baleen/pkg/extract"
)

// smallBody is what every slot may read without asking. Nearly all pages fit.
const smallBody = 1 << 20

// memory bounds what a worker holds, so that a burst of large pages slows it and does not kill it.
// A job takes from each bound once, in this order, so jobs cannot deadlock.
type memory struct {
	// largeBodies counts bodies past smallBody, each as if it had the largest size allowed.
	largeBodies *semaphore.Weighted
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

func newMemory(inFlight, maxBody int64, cores int) *memory {
	return &memory{
		largeBodies: semaphore.NewWeighted(max(1, inFlight/maxBody)),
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
	bodyBytes, textBytes int64
	largeBody            bool
}

func (j *jobRun) reserveBody(ctx context.Context, n int64) error {
	j.reserved.bodyBytes += n
	if j.reserved.bodyBytes <= smallBody || j.reserved.largeBody {
		return nil
	}
	err := j.memory.largeBodies.Acquire(ctx, 1)
	j.reserved.largeBody = err == nil
	return err
}

// treeBytes is about what extracting a page takes at its peak: copies of its text, and nodes for its tags.
func treeBytes(body []byte) int64 {
	return 12*int64(len(body)) + 256*int64(bytes.Count(body, []byte("<")))
}

// convert waits for memory and a core, and converts a page. The job holds the document until release.
func (j *jobRun) convert(ctx context.Context, page extract.Page, options extract.Options) (*extract.Document, error) {
	tree := min(treeBytes(page.Body), j.memory.maxTrees)
	if err := j.memory.trees.Acquire(ctx, tree); err != nil {
		return nil, err
	}
	defer j.memory.trees.Release(tree)
	parsers := j.memory.parsers
	if j.job.Open {
		parsers = j.memory.openParsers
	}
	if err := parsers.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer parsers.Release(1)
	timer := j.metrics.time("extract")
	doc, err := convert.Page(ctx, page, options)
	timer.ObserveDuration()
	if err != nil {
		return nil, err
	}
	size := min(int64(len(doc.SecurityText)), j.memory.maxTexts)
	if err := j.memory.texts.Acquire(ctx, size); err != nil {
		return nil, err
	}
	j.doc, j.reserved.textBytes = doc, size
	return doc, nil
}

// release gives back all that the job holds.
func (j *jobRun) release() {
	if j.doc != nil {
		j.doc.Release()
	}
	if j.reserved.largeBody {
		j.memory.largeBodies.Release(1)
	}
	j.memory.texts.Release(j.reserved.textBytes)
	j.doc, j.reserved = nil, reservation{}
}

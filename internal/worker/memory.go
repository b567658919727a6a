package worker

import (
	"bytes"
	"context"

	"golang.org/x/sync/semaphore"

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
		parsers:     semaphore.NewWeighted(int64(cores)), openParsers: semaphore.NewWeighted(int64(cores)),
		trees: semaphore.NewWeighted(4 * inFlight), maxTrees: 4 * inFlight,
		texts: semaphore.NewWeighted(inFlight), maxTexts: inFlight,
	}
}

// share is what one job holds of a worker's memory.
type share struct {
	body  int64
	large bool
	text  int64
}

func (v *visit) reserveBody(ctx context.Context, n int64) error {
	if v.share.body += n; v.share.body <= smallBody || v.share.large {
		return nil
	}
	err := v.memory.largeBodies.Acquire(ctx, 1)
	v.share.large = err == nil
	return err
}

// treeBytes is about what extracting a page takes at its peak: copies of its text, and nodes for its tags.
func treeBytes(body []byte) int64 {
	return 12*int64(len(body)) + 256*int64(bytes.Count(body, []byte("<")))
}

func (v *visit) extract(ctx context.Context, page extract.Page, options extract.Options) (*extract.Document, error) {
	tree := min(treeBytes(page.Body), v.memory.maxTrees)
	if err := v.memory.trees.Acquire(ctx, tree); err != nil {
		return nil, err
	}
	defer v.memory.trees.Release(tree)
	parsers := v.memory.parsers
	if v.job.Open {
		parsers = v.memory.openParsers
	}
	if err := parsers.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer parsers.Release(1)
	stop := v.metrics.time("extract")
	doc, err := extract.Extract(page, options)
	if stop(); err != nil {
		return nil, err
	}
	size := min(int64(len(doc.SecurityText)), v.memory.maxTexts)
	if err := v.memory.texts.Acquire(ctx, size); err != nil {
		return nil, err
	}
	v.doc, v.share.text = doc, size
	return doc, nil
}

// release gives back all that the job holds.
func (v *visit) release() {
	if v.doc != nil {
		v.doc.Release()
	}
	if v.share.large {
		v.memory.largeBodies.Release(1)
	}
	v.memory.texts.Release(v.share.text)
	v.doc, v.share = nil, share{}
}

package objstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// SeaweedFS makes each loser of a race wait a second for the one before it, so the probe
// runs many small races side by side.
const (
	probeKeys    = 8
	probeWriters = 2
)

var errNoConditionalWrites = errors.New("the server does not honour conditional writes: of two concurrent writes " +
	"of one key with If-None-Match, exactly one must succeed; upgrade the server or use another")

var errNoIfMatch = errors.New("the server does not honour If-Match: a write must succeed with the object's ETag, " +
	"and with no other; upgrade the server or use another")

// probe tries the conditional writes that the store relies on.
func (s *s3Store) probe(ctx context.Context) error {
	b := s.bucket(Name{})
	if err := b.makeBucket(ctx); err != nil && !errors.Is(err, ErrExists) {
		return fmt.Errorf("bucket %s: %w", b.name, err)
	}
	keys := make([]string, probeKeys)
	for k := range keys {
		keys[k] = b.prefix + ".probe-" + rand.Text()
	}
	err := b.probeIfNoneMatch(ctx, keys)
	if err == nil {
		err = b.probeIfMatch(ctx, keys[0])
	}
	removeErr := b.removeObjects(ctx, keys)
	if err := cmp.Or(err, removeErr); err != nil {
		return fmt.Errorf("trying conditional writes in bucket %s: %w", b.name, err)
	}
	return nil
}

// probeIfNoneMatch races writers for each key. Some servers honour If-None-Match only for writes that
// come one after another, and there two frontiers could both append to a journal.
func (b s3Bucket) probeIfNoneMatch(ctx context.Context, keys []string) error {
	winners := make([]atomic.Int32, len(keys))
	var writers errgroup.Group
	for k := range keys {
		for w := range probeWriters {
			writers.Go(func() error {
				stored, err := b.addObject(ctx, keys[k], []byte(strconv.Itoa(w)))
				if stored {
					winners[k].Add(1)
				}
				return err
			})
		}
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	for k := range winners {
		if winners[k].Load() != 1 {
			return errNoConditionalWrites
		}
	}
	return nil
}

// probeIfMatch finds the form of an ETag that the server takes, and checks that an outdated one then fails.
// HTTP wants quotes, to which Ceph and DigitalOcean Spaces answer 412.
func (b s3Bucket) probeIfMatch(ctx context.Context, key string) error {
	for _, bare := range []bool{false, true} {
		b.store.bareETags = bare
		etag, err := b.etagOf(ctx, key)
		if err != nil {
			return err
		}
		err = b.putIfMatch(ctx, key, []byte(rand.Text()), etag)
		if conditionFailed(err) {
			continue
		}
		if err != nil {
			return err
		}
		err = b.putIfMatch(ctx, key, []byte("outdated"), etag)
		if conditionFailed(err) {
			return nil
		}
		return cmp.Or(err, errNoIfMatch)
	}
	return errNoIfMatch
}

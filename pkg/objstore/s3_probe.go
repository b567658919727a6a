package objstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	probeRounds  = 4
	probeWriters = 8
)

// probe races writers for one key. Some servers honour If-None-Match only for writes that
// come one after another, and there two frontiers could both append to a journal.
func (s *s3Store) probe(ctx context.Context) error {
	b := s.bucket(Name{})
	if err := b.makeBucket(ctx); err != nil && !errors.Is(err, ErrExists) {
		return fmt.Errorf("bucket %s: %w", b.name, err)
	}
	for range probeRounds {
		key := b.prefix + ".probe-" + rand.Text()
		winners, err := b.race(ctx, key)
		if err = errors.Join(err, b.removeObject(ctx, key)); err != nil {
			return fmt.Errorf("trying conditional writes in bucket %s: %w", b.name, err)
		}
		if winners != 1 {
			return fmt.Errorf("the server does not honour conditional writes: %d of %d concurrent writes of one key "+
				"with If-None-Match succeeded, where exactly one must; upgrade it or use another", winners, probeWriters)
		}
	}
	return nil
}

func (b s3Bucket) race(ctx context.Context, key string) (int32, error) {
	var winners atomic.Int32
	var writers errgroup.Group
	for i := range probeWriters {
		writers.Go(func() error {
			stored, err := b.addObject(ctx, key, []byte(strconv.Itoa(i)))
			if stored {
				winners.Add(1)
			}
			return err
		})
	}
	err := writers.Wait()
	return winners.Load(), err
}

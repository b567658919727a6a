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

// probe races writers for a key. Some servers honour If-None-Match only for writes that
// come one after another, and there two frontiers could both append to a journal.
func (s *s3Store) probe(ctx context.Context) error {
	b := s.bucket(Name{})
	if err := b.makeBucket(ctx); err != nil && !errors.Is(err, ErrExists) {
		return fmt.Errorf("bucket %s: %w", b.name, err)
	}
	keys := make([]string, probeKeys)
	winners := make([]atomic.Int32, probeKeys)
	var writers errgroup.Group
	for k := range keys {
		keys[k] = b.prefix + ".probe-" + rand.Text()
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
	if err := cmp.Or(writers.Wait(), b.removeObjects(ctx, keys)); err != nil {
		return fmt.Errorf("trying conditional writes in bucket %s: %w", b.name, err)
	}
	for k := range winners {
		if winners[k].Load() != 1 {
			return errNoConditionalWrites
		}
	}
	return nil
}

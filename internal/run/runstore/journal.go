package runstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// ErrFenced says that another frontier has written to the journal, and now owns the run.
var ErrFenced = errors.New("another frontier has taken the run over")

// Journal is the right to write a run. Its entries are numbered without gaps and never replaced,
// so of two writers only one can add the next.
type Journal struct {
	store  *Store
	ref    run.Ref
	bucket objstore.Bucket
	writer string
	next   int
	// inherited says that an earlier writer may have left pages that have no record.
	inherited bool
	// Close gives up the run's lock.
	Close func()
}

func entryKey(n int) string { return fmt.Sprintf("%s%010d.json", run.JournalPrefix, n) }

func (s *Store) lock(ref run.Ref, writer string) (*Journal, error) {
	j := &Journal{store: s, ref: ref, bucket: s.bucket(ref), writer: writer}
	var err error
	j.Close, err = j.bucket.Lock()
	return j, err
}

// Create stores a new run. It returns ErrFenced if the run has been started already.
func (s *Store) Create(ctx context.Context, info *run.Info, sealed []byte, writer string) (*Journal, error) {
	if err := ensure(ctx, s.bucket(info.Ref)); err != nil {
		return nil, err
	}
	j, err := s.lock(info.Ref, writer)
	if err != nil {
		return nil, err
	}
	if err = s.Prepare(ctx); err == nil {
		err = s.System().Add(ctx, objstore.Object{Key: Unfinished.key(info.Ref)}, objstore.Object{Key: Listed.key(info.Ref)})
	}
	if err == nil && sealed != nil {
		err = s.SetLogin(ctx, info.Ref, sealed)
	}
	if err == nil {
		err = j.append(ctx, &run.Batch{Start: info})
	}
	if err == nil {
		err = j.WriteInfo(ctx, info)
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// TakeOver passes each entry of a run's journal to replay, and fences out whoever was writing it.
// It returns ErrNotFound for a run with no entry, and objstore.ErrLocked for one that a live process holds.
func (s *Store) TakeOver(ctx context.Context, ref run.Ref, writer string, replay func(*run.Batch) error) (*Journal, error) {
	j, err := s.lock(ref, writer)
	if err != nil {
		return nil, err
	}
	j.inherited = true
	for err = ErrFenced; errors.Is(err, ErrFenced); {
		err = j.catchUp(ctx, replay)
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

func (j *Journal) catchUp(ctx context.Context, replay func(*run.Batch) error) error {
	for batch, err := range entries[run.Batch](ctx, j.bucket, j.next) {
		switch {
		case err != nil:
		case j.next == 0 && batch.Start == nil:
			err = fmt.Errorf("%w: its journal has no start", ErrDamaged)
		case j.next == 0 && batch.Start.Ref != j.ref:
			err = ErrNotFound
		case j.next == 0:
			err = checkFormat(batch.Start)
		}
		if err == nil {
			err = replay(batch)
		}
		if j.next++; err != nil || batch.End != nil {
			return err
		}
	}
	if j.next == 0 {
		return ErrNotFound
	}
	if err := j.checkEnd(ctx); err != nil {
		return err
	}
	return j.append(ctx, &run.Batch{})
}

// checkEnd refuses a journal that has lost an entry. Going on from the gap would record its later URLs twice.
func (j *Journal) checkEnd(ctx context.Context) error {
	for key, err := range j.bucket.List(ctx, run.JournalPrefix, entryKey(j.next-1)) {
		if err == nil && key != entryKey(j.next) {
			err = fmt.Errorf("%w: %s is missing", ErrDamaged, entryKey(j.next))
		}
		return err
	}
	return nil
}

// Commit stores pages, and then the batch that records them. After an error it may be called again with the same.
func (j *Journal) Commit(ctx context.Context, batch *run.Batch, pages []objstore.Object) error {
	if len(pages) > 0 {
		err := j.bucket.Add(ctx, pages...)
		if conflict, ok := errors.AsType[*objstore.ConflictError](err); ok {
			err = j.replace(ctx, pages, conflict.Keys)
		}
		if err != nil {
			return err
		}
	}
	return j.append(ctx, batch)
}

// replace overwrites what another writer left at some keys. An empty entry first shows that the other
// writer is the stale one, and the store refuses the write if a newer one gets in between.
func (j *Journal) replace(ctx context.Context, pages []objstore.Object, keys []string) error {
	data := map[string][]byte{}
	for _, page := range pages {
		data[page.Key] = page.Data
	}
	for _, key := range keys {
		if err := j.bucket.Replace(ctx, objstore.Object{Key: key, Data: data[key]}, func() error { return j.append(ctx, &run.Batch{}) }); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) append(ctx context.Context, batch *run.Batch) error {
	batch.Writer = j.writer
	data, err := Marshal(batch)
	if err != nil {
		return err
	}
	err = j.bucket.Add(ctx, objstore.Object{Key: entryKey(j.next), Data: data})
	if _, ok := errors.AsType[*objstore.ConflictError](err); ok {
		return ErrFenced
	} else if err == nil {
		j.next++
	}
	return err
}

// Marshal returns a line of JSON in which URLs and titles keep their spelling.
func Marshal(v any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return line.Bytes(), err
}

// At most this many entries are read at once, and fewer if they are likely to pass readAheadBytes.
const maxReadAhead, readAheadBytes = 16, 8 << 20

// entries yields a journal from an entry on, decoded into the fields that T has.
func entries[T any](ctx context.Context, bucket objstore.Bucket, from int) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for ahead, largest := 2, 1; ; from, ahead = from+ahead, min(2*ahead, maxReadAhead, 1+readAheadBytes/largest) {
			data, errs := make([][]byte, ahead), make([]error, ahead)
			var reads sync.WaitGroup
			for i := range ahead {
				reads.Go(func() { data[i], errs[i] = objstore.ReadAll(ctx, bucket, entryKey(from+i)) })
			}
			reads.Wait()
			for i, err := range errs {
				if errors.Is(err, ErrNotFound) {
					return
				}
				largest = max(largest, len(data[i]))
				entry := new(T)
				if err == nil && run.Decode(data[i], entry) != nil {
					err = fmt.Errorf("%w: %s is not a journal entry", ErrDamaged, entryKey(from+i))
				}
				if !yield(entry, err) || err != nil {
					return
				}
			}
		}
	}
}

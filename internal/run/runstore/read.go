package runstore

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

const (
	// At most maxReadAhead entries are read at once, and fewer if they are likely to pass readAheadBytes.
	maxReadAhead   = 16
	readAheadBytes = 8 << 20
)

// Records yields a run's records in the order in which they were committed.
func (s *Store) Records(ctx context.Context, ref run.Ref) iter.Seq2[*run.Record, error] {
	return decodeRecords(s.lines(ctx, ref))
}

// journalLines yields the journal's records as JSON, from an entry on. A missing entry looks like the end, so it
// fails if it finds fewer entries than are known to be written.
func journalLines(ctx context.Context, bucket objstore.Bucket, from, written int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		read := from
		for entry, err := range entries[rawEntry](ctx, bucket, from) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, line := range entry.Records {
				if !yield(line, nil) {
					return
				}
			}
			read++
		}
		if read < written {
			yield(nil, fmt.Errorf("%w: %s is missing", ErrDamaged, entryKey(read)))
		}
	}
}

// entries yields a journal from an entry on, decoded into the fields that T has.
func entries[T any](ctx context.Context, bucket objstore.Bucket, from int) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		ahead, largest := 2, 1
		for {
			data, errs := readEntries(ctx, bucket, from, ahead)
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
			from += ahead
			ahead = min(2*ahead, maxReadAhead, 1+readAheadBytes/largest)
		}
	}
}

// readEntries reads count entries at once.
func readEntries(ctx context.Context, bucket objstore.Bucket, from, count int) ([][]byte, []error) {
	data, errs := make([][]byte, count), make([]error, count)
	var reads sync.WaitGroup
	for i := range count {
		reads.Go(func() { data[i], errs[i] = objstore.ReadAll(ctx, bucket, entryKey(from+i)) })
	}
	reads.Wait()
	return data, errs
}

func decodeRecords(lines iter.Seq2[[]byte, error]) iter.Seq2[*run.Record, error] {
	return func(yield func(*run.Record, error) bool) {
		for line, err := range lines {
			var record *run.Record
			if err == nil {
				record, err = decodeRecord(line)
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

func decodeRecord(line []byte) (*run.Record, error) {
	record := new(run.Record)
	if run.Decode(line, record) != nil {
		return nil, fmt.Errorf("%w: a record is not JSON", ErrDamaged)
	}
	return record, nil
}

// Markdown returns an accepted page's Markdown, after checking the object against the record.
func (s *Store) Markdown(ctx context.Context, ref run.Ref, record *run.Record) ([]byte, error) {
	if record.Outcome != run.Accepted {
		return nil, ErrNotFound
	}
	page, err := objstore.ReadAll(ctx, s.bucket(ref), record.ObjectKey())
	if ignoreNotFound(err) != nil {
		return nil, err
	}
	markdown, ok := run.DecodePage(record, page)
	if !ok {
		return nil, fmt.Errorf("%w: %s is missing or does not match its record", ErrDamaged, record.ObjectKey())
	}
	return markdown, nil
}

func pageKeys(ctx context.Context, bucket objstore.Bucket) (map[string]bool, error) {
	keys := map[string]bool{}
	for _, prefix := range []string{run.AcceptedPrefix, run.QuarantinePrefix, run.BlockedPrefix} {
		for key, err := range bucket.List(ctx, prefix, "") {
			if err != nil {
				return nil, err
			}
			keys[key] = true
		}
	}
	return keys, nil
}

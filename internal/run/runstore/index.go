package runstore

import (
	"bytes"
	"context"
	"iter"
	"strconv"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// A day's run of single pages has about one journal entry for each, which is too many to scan for an id. So it
// stores, before each record, an object at index/<id> with the number of the entry that comes next.
const indexPrefix = "index/"

func indexObjects(records []run.Record, entry int) []objstore.Object {
	objects := make([]objstore.Object, len(records))
	for i := range records {
		objects[i] = objstore.Object{Key: indexPrefix + records[i].ID.String(), Data: []byte(strconv.Itoa(entry))}
	}
	return objects
}

// Record returns the record of one page.
func (s *Store) Record(ctx context.Context, ref run.Ref, id run.PageID) (*run.Record, error) {
	info, err := s.Info(ctx, ref)
	if err != nil {
		return nil, err
	}
	return s.RecordIn(ctx, &info, id)
}

// RecordIn is Record for a caller who has the run's Info.
func (s *Store) RecordIn(ctx context.Context, info *run.Info, id run.PageID) (*run.Record, error) {
	if !info.Indexed {
		return findRecord(s.lines(ctx, info.Ref), id)
	}
	bucket := s.bucket(info.Ref)
	number, err := objstore.ReadAll(ctx, bucket, indexPrefix+id.String())
	if err != nil {
		return nil, err
	}
	from, _ := strconv.ParseUint(string(number), 10, 31) // a garbled one leads to the start
	return findRecord(journalLines(ctx, bucket, int(from), 0), id)
}

func findRecord(lines iter.Seq2[[]byte, error], id run.PageID) (*run.Record, error) {
	start := []byte(`{"id":"` + id.String() + `"`)
	for line, err := range lines {
		if err != nil {
			return nil, err
		}
		if bytes.HasPrefix(line, start) {
			return decodeRecord(line)
		}
	}
	return nil, ErrNotFound
}

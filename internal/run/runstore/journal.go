package runstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	// takenOver says that an earlier writer may have left pages that have no record.
	takenOver bool
	// indexed is the run's Info.Indexed, and stopped says that an entry has stopped the run.
	indexed, stopped bool
	// Close gives up the run's lock.
	Close func()
}

func entryKey(n int) string { return fmt.Sprintf("%s%010d.json", run.JournalPrefix, n) }

func isEntryKey(key string) bool {
	return len(key) == len(entryKey(0)) && strings.HasSuffix(key, ".json")
}

// Abandoned says whether a run in a folder has not ended, and no process holds its lock.
func (s *Store) Abandoned(ctx context.Context, ref run.Ref) bool {
	unlock, err := s.bucket(ref).Lock()
	if err != nil {
		return false
	}
	defer unlock()
	info, err := s.Info(ctx, ref)
	return err == nil && !info.Ended()
}

func (s *Store) lock(ref run.Ref, writer string) (*Journal, error) {
	bucket := s.bucket(ref)
	unlock, err := bucket.Lock()
	if err != nil {
		return nil, err
	}
	return &Journal{store: s, ref: ref, bucket: bucket, writer: writer, Close: unlock}, nil
}

// Create stores a new run. It returns ErrFenced if the run has been started already.
func (s *Store) Create(ctx context.Context, info *run.Info, sealed []byte, writer string) (*Journal, error) {
	if err := ensureBucket(ctx, s.bucket(info.Ref)); err != nil {
		return nil, err
	}
	j, err := s.lock(info.Ref, writer)
	if err != nil {
		return nil, err
	}
	if err := j.start(ctx, info, sealed); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

func (j *Journal) start(ctx context.Context, info *run.Info, sealed []byte) error {
	if err := j.store.Prepare(ctx); err != nil {
		return fmt.Errorf("creating the system bucket: %w", err)
	}
	flags := []objstore.Object{{Key: Unfinished.key(j.ref)}, {Key: Listed.key(j.ref)}}
	if err := j.store.System().Add(ctx, flags...); err != nil {
		return fmt.Errorf("adding the run to the index: %w", err)
	}
	if sealed != nil {
		if err := j.store.SetLogin(ctx, j.ref, sealed); err != nil {
			return fmt.Errorf("storing the login: %w", err)
		}
	}
	if err := j.append(ctx, &run.Batch{Start: info}); err != nil {
		return err
	}
	return j.WriteInfo(ctx, info)
}

// TakeOver passes each entry of a run's journal to replay, and fences out whoever was writing it. In a run of single
// pages, a start that has their counts may stand for the earlier entries.
// It returns ErrNotFound for a run with no first entry, and objstore.ErrLocked for one that a live process holds.
func (s *Store) TakeOver(
	ctx context.Context, ref run.Ref, writer string, replay func(*run.Batch) error,
) (*Journal, error) {
	j, err := s.lock(ref, writer)
	if err != nil {
		return nil, err
	}
	j.takenOver = true
	stored, usable := j.checkpoint(ctx)
	if usable {
		j.next, j.indexed = stored.Entries, stored.Indexed
		err = replay(&run.Batch{Start: &stored.Info})
	}
	if err == nil {
		err = j.catchUp(ctx, replay)
	}
	for errors.Is(err, ErrFenced) { // the old writer got another entry in first
		err = j.catchUp(ctx, replay)
	}
	if errors.Is(err, ErrDamaged) {
		j.markIfDamaged(ctx)
	}
	if errors.Is(err, errNoJournal) {
		err = ErrNotFound
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// checkpoint returns run.json, and whether it can stand for the entries that it sums up. See storedInfo.
// After any error it cannot, and reading the whole journal finds out what is wrong.
func (j *Journal) checkpoint(ctx context.Context) (stored storedInfo, usable bool) {
	stored, err := j.store.readInfo(ctx, j.ref)
	if err != nil || stored.Entries < 1 {
		return stored, false
	}
	_, err = objstore.ReadAll(ctx, j.bucket, entryKey(stored.Entries-1))
	return stored, err == nil
}

// catchUp replays the entries not yet read. Unless the run has ended, it then adds an empty one as the fence.
func (j *Journal) catchUp(ctx context.Context, replay func(*run.Batch) error) error {
	ended, err := j.read(ctx, replay)
	if err != nil || ended {
		return err
	}
	return j.append(ctx, &run.Batch{})
}

// read replays the entries not yet read, and says whether the last is the run's end.
func (j *Journal) read(ctx context.Context, replay func(*run.Batch) error) (ended bool, err error) {
	for batch, err := range entries[run.Batch](ctx, j.bucket, j.next) {
		if err != nil {
			return false, err
		}
		if j.next == 0 {
			if err := j.checkStart(batch.Start); err != nil {
				return false, err
			}
		}
		j.advance(batch)
		if err := replay(batch); err != nil || batch.End != nil {
			return batch.End != nil, err
		}
	}
	if j.next == 0 {
		return false, errNoJournal
	}
	return false, j.checkNoGap(ctx)
}

func (j *Journal) checkStart(start *run.Info) error {
	switch {
	case start == nil:
		return fmt.Errorf("%w: its journal has no start", ErrDamaged)
	case start.Ref != j.ref:
		return ErrNotFound
	}
	return checkFormat(start)
}

// checkNoGap refuses a journal that has lost an entry. Going on from the gap would record its later URLs twice.
func (j *Journal) checkNoGap(ctx context.Context) error {
	for key, err := range j.bucket.List(ctx, run.JournalPrefix, entryKey(j.next-1)) {
		if err == nil && !isEntryKey(key) { // such as an editor's backup
			continue
		}
		if err == nil && key != entryKey(j.next) {
			err = fmt.Errorf("%w: %s is missing", ErrDamaged, entryKey(j.next))
		}
		return ignoreNotFound(err)
	}
	return nil
}

// Commit stores pages, and then the batch that records them. After an error it may be called again with the same.
func (j *Journal) Commit(ctx context.Context, batch *run.Batch, pages []objstore.Object) error {
	if j.indexed {
		pages = slices.Concat(pages, indexObjects(batch.Records, j.next))
	}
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
	fence := func() error { return j.append(ctx, &run.Batch{}) }
	for _, key := range keys {
		if err := j.bucket.Replace(ctx, objstore.Object{Key: key, Data: data[key]}, fence); err != nil {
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
	}
	if err != nil {
		return err
	}
	j.advance(batch)
	return nil
}

// advance moves past an entry that was read or written.
func (j *Journal) advance(batch *run.Batch) {
	j.next++
	j.indexed = j.indexed || batch.Start != nil && batch.Start.Indexed
	j.stopped = j.stopped || batch.Stop != nil
}

// Marshal returns a line of JSON in which URLs and titles keep their spelling.
func Marshal(v any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return line.Bytes(), err
}

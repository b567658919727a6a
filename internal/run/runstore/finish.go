package runstore

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"baleen/internal/run"
)

// WriteInfo replaces run.json. info must sum up all the entries so far.
func (j *Journal) WriteInfo(ctx context.Context, info *run.Info) error {
	stored := storedInfo{Info: *info}
	if info.Kind == run.KindOpen && !info.Ended() && !j.stopped {
		stored.Entries = j.next
	}
	line, err := Marshal(stored)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, line, "", "  "); err != nil {
		return err
	}
	return j.bucket.Put(ctx, run.InfoKey, bytes.NewReader(indented.Bytes()))
}

// Finish writes what derives from a journal that has its end. It is harmless to repeat, by any frontier.
// run.json comes last, so a reader who sees the run ended finds all the rest in place.
func (j *Journal) Finish(ctx context.Context, info *run.Info) (err error) {
	defer func() {
		if errors.Is(err, ErrDamaged) {
			j.markIfDamaged(ctx)
		}
	}()
	if j.takenOver {
		if err := j.store.ClearFlags(ctx, j.ref, NeedsRefinish); err != nil {
			return err
		}
		if err := j.removeOrphans(ctx); err != nil {
			return fmt.Errorf("removing pages that have no record: %w", err)
		}
	}
	if err := j.putManifest(ctx); err != nil {
		return fmt.Errorf("writing the manifest: %w", err)
	}
	if len(info.LoginHeaders) > 0 {
		if err := j.store.ClearFlags(ctx, j.ref, loginFlag); err != nil {
			return fmt.Errorf("removing the login: %w", err)
		}
	}
	if !info.ExpiresAt.IsZero() {
		if err := j.store.SetFlag(ctx, Expiring, j.ref); err != nil {
			return fmt.Errorf("flagging the run for expiry: %w", err)
		}
	}
	return j.WriteInfo(ctx, info)
}

// rawEntry is a journal entry's records, still as JSON.
type rawEntry struct {
	Records []json.RawMessage `json:"records"`
}

func (j *Journal) putManifest(ctx context.Context) error {
	manifest, writer := io.Pipe()
	defer manifest.Close()
	go func() { writer.CloseWithError(j.writeManifest(ctx, writer)) }()
	return j.bucket.Put(ctx, run.ManifestKey, manifest)
}

func (j *Journal) writeManifest(ctx context.Context, w io.Writer) error {
	lines := bufio.NewWriterSize(w, 64<<10)
	for record, err := range journalLines(ctx, j.bucket, 0, j.next) {
		if err != nil {
			return err
		}
		if _, err := lines.Write(append(record, '\n')); err != nil {
			return err
		}
	}
	return lines.Flush()
}

// removeOrphans deletes the pages that an earlier writer stored but never recorded. That is safe only once the
// run has ended: before, a page without a record may be one that a newer writer is about to record.
func (j *Journal) removeOrphans(ctx context.Context) error {
	orphans, err := pageKeys(ctx, j.bucket)
	if err != nil {
		return err
	}
	for record, err := range decodeRecords(journalLines(ctx, j.bucket, 0, j.next)) {
		if err != nil {
			return err
		}
		delete(orphans, record.ObjectKey())
	}
	for key := range orphans {
		if err := j.bucket.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

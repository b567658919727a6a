package runstore

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"

	"baleen/internal/run"
)

// WriteInfo replaces run.json.
func (j *Journal) WriteInfo(ctx context.Context, info *run.Info) error {
	line, err := Marshal(info)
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
func (j *Journal) Finish(ctx context.Context, info *run.Info) error {
	if j.inherited {
		if err := j.store.ClearFlags(ctx, j.ref, NeedsRefinish); err != nil {
			return err
		}
		if err := j.sweep(ctx); err != nil {
			return err
		}
	}
	manifest, writer := io.Pipe()
	defer manifest.Close()
	go func() { writer.CloseWithError(j.writeManifest(ctx, writer)) }()
	if err := j.bucket.Put(ctx, run.ManifestKey, manifest); err != nil {
		return err
	}
	if len(info.LoginHeaders) > 0 {
		if err := j.store.ClearFlags(ctx, j.ref, login); err != nil {
			return err
		}
	}
	if !info.ExpiresAt.IsZero() {
		if err := j.store.SetFlag(ctx, Expiring, j.ref); err != nil {
			return err
		}
	}
	return j.WriteInfo(ctx, info)
}

// rows is a journal entry's records, still as JSON.
type rows struct {
	Records []json.RawMessage `json:"records"`
}

func (j *Journal) writeManifest(ctx context.Context, w io.Writer) error {
	lines := bufio.NewWriterSize(w, 64<<10)
	for record, err := range journalLines(ctx, j.bucket, j.next) {
		if err != nil {
			return err
		}
		if _, err := lines.Write(append(record, '\n')); err != nil {
			return err
		}
	}
	return lines.Flush()
}

// sweep removes the pages that an earlier writer stored and did not live to record. It waits for the
// run's end, as only then can no writer, however stale, mistake a newer one's page for such a stray.
func (j *Journal) sweep(ctx context.Context) error {
	strays, err := pageKeys(ctx, j.bucket)
	if err != nil {
		return err
	}
	for record, err := range decoded(journalLines(ctx, j.bucket, j.next)) {
		if err != nil {
			return err
		}
		delete(strays, record.ObjectKey())
	}
	for key := range strays {
		if err := j.bucket.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

package runstore

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

// maxRecordBytes is far above a record, whose longest fields are two URLs.
const maxRecordBytes = 1 << 20

var errManifestCut = fmt.Errorf("%w: %s is cut short", ErrDamaged, run.ManifestKey)

// lines yields each record as JSON: from the manifest, which is one read, and what that lacks from the journal.
func (s *Store) lines(ctx context.Context, ref run.Ref) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		given := 0
		for line, err := range manifestLines(ctx, s.bucket(ref)) {
			if errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged) {
				break
			}
			if !yield(line, err) || err != nil {
				return
			}
			given++
		}
		if given > 0 {
			stored, err := s.readInfo(ctx, ref)
			if err == nil && stored.Counts.Admitted == given {
				return
			}
		}
		for line, err := range journalLines(ctx, s.bucket(ref), 0, 0) {
			if err == nil && given > 0 {
				given--
			} else if !yield(line, err) {
				return
			}
		}
	}
}

// manifestLines yields the manifest's lines, each valid until the next.
func manifestLines(ctx context.Context, bucket objstore.Bucket) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		manifest, err := bucket.Get(ctx, run.ManifestKey)
		if err != nil {
			yield(nil, err)
			return
		}
		defer manifest.Close()
		lines := bufio.NewScanner(manifest)
		lines.Buffer(nil, maxRecordBytes)
		lines.Split(scanWholeLines)
		for lines.Scan() {
			if !yield(lines.Bytes(), nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, errManifestCut)
		} else if err != nil {
			yield(nil, err)
		}
	}
}

func scanWholeLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if atEOF && len(data) > 0 && bytes.IndexByte(data, '\n') < 0 && !json.Valid(data) {
		return 0, nil, errManifestCut
	}
	return bufio.ScanLines(data, atEOF)
}

// What can be wrong with a manifest. All but the last are losses, which a whole journal makes good. Where both have a
// record and the two differ, nothing says which was changed.
const (
	manifestMissing = "is missing"
	manifestCut     = "is cut short or garbled"
	manifestDiffers = "does not match the journal"
)

// compareManifest returns what is wrong with the manifest of a run whose journal is whole, or "".
func compareManifest(ctx context.Context, bucket objstore.Bucket) (problem string, err error) {
	nextDerived, stop := iter.Pull2(journalLines(ctx, bucket, 0, 0))
	defer stop()
	for stored, err := range manifestLines(ctx, bucket) {
		switch {
		case errors.Is(err, ErrNotFound):
			return manifestMissing, nil
		case errors.Is(err, ErrDamaged):
			return manifestCut, nil
		case err != nil:
			return "", err
		}
		derived, err, _ := nextDerived()
		switch {
		case err != nil:
			return "", err
		case len(derived) > 0 && bytes.Equal(stored, derived):
		case json.Valid(stored):
			return manifestDiffers, nil
		default:
			return manifestCut, nil
		}
	}
	_, err, more := nextDerived()
	if err == nil && more {
		return manifestCut, nil
	}
	return "", err
}

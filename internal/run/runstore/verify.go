package runstore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"baleen/internal/run"
	"baleen/pkg/objstore"
)

const (
	verifyReads = 16
	maxFaults   = 1000
)

// Verification is the result of checking a run's objects against its manifest.
type Verification struct {
	Records int `json:"records"`
	Objects int `json:"objects"`
	// Faults holds the first thousand. An intact run has none.
	Faults []Fault `json:"faults"`
}

// Fault is an object that is not what the manifest says.
type Fault struct {
	Key     string `json:"key"`
	Problem string `json:"problem"`
}

// Verify reads every object of a run that has ended.
func (s *Store) Verify(ctx context.Context, info *run.Info) (Verification, error) {
	bucket := s.bucket(info.Ref)
	unrecorded, err := pageKeys(ctx, bucket)
	if err != nil {
		return Verification{}, err
	}
	v := Verification{Objects: len(unrecorded), Faults: []Fault{}}
	var mu sync.Mutex
	addFault := func(key, problem string) {
		mu.Lock()
		defer mu.Unlock()
		if problem != "" && len(v.Faults) < maxFaults {
			v.Faults = append(v.Faults, Fault{key, problem})
		}
	}

	var reads errgroup.Group
	reads.SetLimit(verifyReads)
	ids := map[run.PageID]bool{}
	for record, err := range s.Records(ctx, info.Ref) {
		if err != nil {
			return Verification{}, errors.Join(err, reads.Wait())
		}
		v.Records++
		if ids[record.ID] {
			addFault(run.ManifestKey, "has two records for "+record.ID.String())
		}
		ids[record.ID] = true
		if key := record.ObjectKey(); key != "" {
			delete(unrecorded, key)
			reads.Go(func() error {
				problem, err := checkObject(ctx, bucket, record)
				addFault(key, problem)
				return err
			})
		}
	}
	if err := reads.Wait(); err != nil {
		return Verification{}, err
	}
	for _, key := range slices.Sorted(maps.Keys(unrecorded)) {
		addFault(key, "has no record")
	}
	if v.Records != info.Counts.Admitted {
		addFault(run.ManifestKey, "does not have one record for each admitted URL")
	}
	problem, err := s.checkManifest(ctx, info.Ref)
	addFault(run.ManifestKey, problem)
	slices.SortStableFunc(v.Faults, func(a, b Fault) int { return strings.Compare(a.Key, b.Key) })
	return v, err
}

func checkObject(ctx context.Context, bucket objstore.Bucket, record *run.Record) (problem string, err error) {
	object, err := objstore.ReadAll(ctx, bucket, record.ObjectKey())
	if err != nil {
		return "is missing", ignoreNotFound(err)
	}
	var ok bool
	if record.HasPage() {
		_, ok = run.DecodePage(record, object)
	} else if want, err := Marshal(record); err == nil {
		ok = bytes.Equal(object, want)
	}
	if !ok {
		return "does not match its record", nil
	}
	return "", nil
}

func (s *Store) checkManifest(ctx context.Context, ref run.Ref) (problem string, err error) {
	manifest, err := s.bucket(ref).Get(ctx, run.ManifestKey)
	if err != nil {
		return "is missing", ignoreNotFound(err)
	}
	_ = manifest.Close()
	stored, storedErr := digest(s.lines(ctx, ref))
	derived, derivedErr := digest(journalLines(ctx, s.bucket(ref), 0))
	if !bytes.Equal(stored, derived) {
		problem = "does not match the journal"
	}
	return problem, errors.Join(storedErr, derivedErr)
}

func digest(lines iter.Seq2[[]byte, error]) ([]byte, error) {
	hash := sha256.New()
	for line, err := range lines {
		if err != nil {
			return nil, err
		}
		hash.Write(line)
	}
	return hash.Sum(nil), nil
}

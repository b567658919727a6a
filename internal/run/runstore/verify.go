package runstore

import (
	"bytes"
	"context"
	"errors"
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

// Verify reads every object of a run that has ended or cannot end. It rebuilds a damaged run.json or manifest from
// the journal if it can, and still reports each as a fault.
func (s *Store) Verify(ctx context.Context, info *run.Info) (Verification, error) {
	faults, summary, err := s.verifyDerived(ctx, info)
	if err != nil {
		return Verification{}, err
	}
	var v Verification
	if summary != nil {
		v, err = s.verifyPages(ctx, summary)
	}
	if errors.Is(err, ErrDamaged) && len(faults) > 0 { // they say why the records cannot be read
		err = nil
	}
	v.Faults = append(faults, v.Faults...)
	slices.SortStableFunc(v.Faults, func(a, b Fault) int { return strings.Compare(a.Key, b.Key) })
	return v, err
}

// verifyDerived checks the journal, and what derives from it. summary is nil if the run has no final set of records.
func (s *Store) verifyDerived(ctx context.Context, info *run.Info) (faults []Fault, summary *run.Info, err error) {
	derived, err := s.derive(ctx, info.Ref)
	if err == nil && !derived.Ended() && info.Status != run.Damaged {
		err = errNoEnd
	}
	if errors.Is(err, ErrDamaged) {
		if info.Ended() && info.Status != run.Damaged {
			summary = info
		}
		return []Fault{{run.JournalPrefix, err.Error()}}, summary, nil
	}
	if err != nil {
		return nil, nil, err
	}
	faults = []Fault{}
	rebuild := func(key, problem string) {
		if err := s.rebuild(ctx, &derived, key); err == nil { // the store may be read-only
			problem += "; it has been rebuilt from the journal"
		}
		faults = append(faults, Fault{key, problem})
	}
	if derived.Ended() {
		summary = &derived
		problem, err := compareManifest(ctx, s.bucket(info.Ref))
		switch {
		case err != nil:
			return nil, nil, err
		case problem == manifestDiffers:
			faults = append(faults, Fault{run.ManifestKey, problem})
		case problem != "":
			rebuild(run.ManifestKey, problem)
		}
	}
	if info.Damage != "" {
		rebuild(run.InfoKey, "is missing or damaged")
	} else if info.Counts.Admitted != derived.Counts.Admitted {
		faults = append(faults, Fault{run.InfoKey, "does not match the journal"})
	}
	return faults, summary, nil
}

// verifyPages checks the objects against the records.
func (s *Store) verifyPages(ctx context.Context, info *run.Info) (Verification, error) {
	bucket := s.bucket(info.Ref)
	unrecorded, err := pageKeys(ctx, bucket)
	if err != nil {
		return Verification{}, err
	}
	v := Verification{Objects: len(unrecorded)}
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
	return v, nil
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

package audit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const maxFaults = 1000

// Listing is some of a tenant's entries, oldest first.
type Listing struct {
	Entries []Entry `json:"entries" nullable:"false"`
	Cursor  string  `json:"cursor" doc:"The place after these entries, where later ones will follow."`
	Next    string  `json:"next,omitempty" doc:"The cursor again, but only when more entries exist now."`
}

// Read returns up to limit of a tenant's entries from a cursor, which is empty for the start.
func Read(ctx context.Context, store *runstore.Store, tenant, cursor string, limit int) (Listing, error) {
	batch, row := 1, 0
	_, err := fmt.Sscanf(cursor, "%d-%d", &batch, &row)
	if cursor != "" && (err != nil || batch < 1 || row < 0) {
		return Listing{}, apierr.Errorf(apierr.Invalid, "the cursor is not one that this route gave")
	}
	list := Listing{Entries: []Entry{}}
	for ; ; batch, row = batch+1, 0 {
		data, err := objstore.ReadAll(ctx, store.System(), key(tenant, batch))
		if errors.Is(err, objstore.ErrNotFound) {
			list.Cursor = fmt.Sprintf("%d-%d", batch, row)
			return list, nil
		}
		if err != nil {
			return Listing{}, fmt.Errorf("reading the audit log: %w", err)
		}
		entries, _ := parse(data)
		for ; row < len(entries); row++ {
			if len(list.Entries) == limit {
				list.Cursor = fmt.Sprintf("%d-%d", batch, row)
				list.Next = list.Cursor
				return list, nil
			}
			list.Entries = append(list.Entries, entries[row])
		}
	}
}

// Verification is the result of checking chains.
type Verification struct {
	Entries int `json:"entries"`
	// Heads has the hash of each tenant's last entry, to compare with one that was kept outside the store.
	Heads map[string]string `json:"heads"`
	// Faults holds the first thousand. A sound log has none.
	Faults []runstore.Fault `json:"faults" nullable:"false"`
}

// Verify checks a tenant's chain from its first entry to its last. An empty tenant stands for all.
func Verify(ctx context.Context, store *runstore.Store, tenant string) (Verification, error) {
	v := Verification{Heads: map[string]string{}, Faults: []runstore.Fault{}}
	heads := map[string]head{}
	for name, err := range store.System().List(ctx, strings.TrimSuffix(prefix+tenant, "/")+"/", "") {
		if errors.Is(err, objstore.ErrNotFound) {
			break
		}
		if err != nil {
			return v, fmt.Errorf("listing the audit log: %w", err)
		}
		data, err := objstore.ReadAll(ctx, store.System(), name)
		if err != nil {
			return v, fmt.Errorf("reading the audit log: %w", err)
		}
		owner, _, _ := strings.Cut(name[len(prefix):], "/")
		heads[owner] = v.check(name, data, owner, heads[owner])
		v.Heads[owner] = heads[owner].hash
	}
	return v, nil
}

// check follows a chain through one object. After a fault it goes on from what the object says.
func (v *Verification) check(name string, data []byte, tenant string, h head) head {
	require := func(holds bool, format string, args ...any) {
		if !holds && len(v.Faults) < maxFaults {
			v.Faults = append(v.Faults, runstore.Fault{Key: name, Problem: fmt.Sprintf(format, args...)})
		}
	}
	require(name == key(tenant, h.batch+1), "the object before it is missing")
	_, _ = fmt.Sscanf(name, prefix+tenant+"/%d.jsonl", &h.batch) // any other name was reported just now
	entries, exact := parse(data)
	require(exact, "it is not as the log writes it")
	for _, e := range entries {
		require(e.Hash == e.digest() && e.Tenant == tenant, "entry %d was changed", e.Seq)
		require(e.Seq == h.seq+1 && e.Prev == h.hash, "entry %d does not follow from entry %d", e.Seq, h.seq)
		h.seq, h.hash = e.Seq, e.Hash
	}
	v.Entries += len(entries)
	return h
}

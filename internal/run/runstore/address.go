package runstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/pkg/objstore"
)

const (
	// Pages are synced in batches of up to so many, and so much Markdown.
	syncBatchPages = 256
	syncBatchBytes = 16 << 20
	syncsAtOnce    = 32
)

func (s *Store) address(ref collection.Ref) objstore.Bucket {
	return s.objects.Bucket(objstore.Name{Tenant: ref.Tenant, Collection: ref.Name})
}

// AddressOf says where a collection is, for people.
func (s *Store) AddressOf(ref collection.Ref) string { return s.address(ref).Location() }

// CreateAddress makes a collection's address, if need be.
func (s *Store) CreateAddress(ctx context.Context, ref collection.Ref) error {
	if err := ensureBucket(ctx, s.address(ref)); err != nil {
		return fmt.Errorf("creating the collection's address: %w", err)
	}
	return nil
}

// CheckAddress returns objstore.ErrNotPlain if a link or a file has taken the place of one of an address's folders.
// Unlike an outage, that does not pass, so a refresh would wait for ever.
func (s *Store) CheckAddress(ctx context.Context, ref collection.Ref) error {
	_, err := objstore.ReadAll(ctx, s.address(ref), run.AcceptedPrefix+"absent")
	if errors.Is(err, objstore.ErrNotPlain) {
		return err
	}
	return nil
}

// SyncAddress makes a collection's address hold exactly the accepted pages of a run whose journal has its end. It
// compares with the objects themselves, so it also repairs whatever a crash or a person did to the address.
func (s *Store) SyncAddress(ctx context.Context, ref collection.Ref, info *run.Info) error {
	if err := s.CreateAddress(ctx, ref); err != nil {
		return err
	}
	address := s.address(ref)
	unlock, err := address.Lock()
	if err != nil {
		return fmt.Errorf("locking the collection's address: %w", err)
	}
	defer unlock()
	// Removals come first, so that a page which is now blocked does not wait for the writes.
	if err := s.removeUnaccepted(ctx, address, info); err != nil {
		return fmt.Errorf("removing pages from the collection: %w", err)
	}
	if err := s.copyAccepted(ctx, address, info.Ref); err != nil {
		return fmt.Errorf("copying pages to the collection: %w", err)
	}
	return nil
}

func (s *Store) removeUnaccepted(ctx context.Context, address objstore.Bucket, info *run.Info) error {
	surplus, err := pageKeys(ctx, address)
	if err != nil {
		return err
	}
	accepted := 0
	for record, err := range s.Records(ctx, info.Ref) {
		if err != nil {
			return err
		}
		if record.Outcome == run.Accepted {
			accepted++
			delete(surplus, record.ObjectKey())
		}
	}
	// A journal that has lost an entry just seems shorter, and must not empty the address.
	if accepted != info.Counts.Accepted {
		return fmt.Errorf("%w: some of its records are missing", ErrDamaged)
	}
	return address.Delete(ctx, slices.Collect(maps.Keys(surplus))...)
}

func (s *Store) copyAccepted(ctx context.Context, address objstore.Bucket, from run.Ref) error {
	var batch []*run.Record
	size := 0
	for record, err := range s.Records(ctx, from) {
		if err != nil {
			return err
		}
		if record.Outcome != run.Accepted {
			continue
		}
		batch = append(batch, record)
		size += record.MarkdownBytes
		if len(batch) == syncBatchPages || size >= syncBatchBytes {
			if err := s.copyBatch(ctx, address, from, batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	return s.copyBatch(ctx, address, from, batch)
}

// copyBatch adds the new pages together, which a folder flushes at once.
func (s *Store) copyBatch(ctx context.Context, address objstore.Bucket, from run.Ref, records []*run.Record) error {
	missing := make([]objstore.Object, len(records))
	pages, syncing := errgroup.WithContext(ctx)
	pages.SetLimit(syncsAtOnce)
	for i, record := range records {
		pages.Go(func() (err error) {
			missing[i], err = s.updatePage(syncing, address, from, record)
			return err
		})
	}
	if err := pages.Wait(); err != nil {
		return err
	}
	return address.Add(ctx, slices.DeleteFunc(missing, func(o objstore.Object) bool { return o.Key == "" })...)
}

// updatePage replaces a page that has changed. If the address lacks the page, it returns the object to add.
func (s *Store) updatePage(
	ctx context.Context, address objstore.Bucket, from run.Ref, record *run.Record,
) (missing objstore.Object, _ error) {
	key := record.ObjectKey()
	old, err := objstore.ReadAll(ctx, address, key)
	exists := err == nil || errors.Is(err, objstore.ErrNotPlain) // a link is replaced, never followed
	if !exists && !errors.Is(err, objstore.ErrNotFound) {
		return missing, err
	}
	if exists && record.SamePage(old) {
		return missing, nil
	}
	markdown, err := s.Markdown(ctx, from, record)
	switch {
	case errors.Is(err, ErrDamaged): // verify reports it, and the next refresh fetches it again
		return missing, address.Delete(ctx, key)
	case err != nil:
		return missing, err
	case exists:
		return missing, address.Put(ctx, key, bytes.NewReader(run.EncodePage(record, markdown)))
	}
	return objstore.Object{Key: key, Data: run.EncodePage(record, markdown)}, nil
}

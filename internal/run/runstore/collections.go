package runstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"baleen/internal/run/collection"
	"baleen/pkg/objstore"
)

// A collection is the newest of the objects collections/<tenant>_<name>_<version>.json in the system bucket. A
// version is only ever created, so of two writers who read the same one, only one can add the next.
const (
	collectionsPrefix = "collections/"
	keptVersions      = 4
)

// Errors of a collection that cannot be read.
var (
	ErrNoCollection  = errors.New("there is no such collection")
	ErrBadCollection = errors.New("the collection's file is damaged, or from a newer Baleen: it can only be removed")
)

func versionsPrefix(ref collection.Ref) string {
	return collectionsPrefix + ref.Tenant + "_" + ref.Name + "_"
}

func versionKey(ref collection.Ref, version int) string {
	return fmt.Sprintf("%s%010d.json", versionsPrefix(ref), version)
}

// listVersions returns the versions of each collection under a prefix, oldest first.
func (s *Store) listVersions(ctx context.Context, prefix string) (map[collection.Ref][]int, error) {
	versions := map[collection.Ref][]int{}
	for key, err := range s.System().List(ctx, prefix, "") {
		if ignoreNotFound(err) != nil {
			return nil, fmt.Errorf("listing collections: %w", err)
		}
		parts := strings.Split(strings.TrimPrefix(key, collectionsPrefix), "_")
		if len(parts) != 3 {
			continue
		}
		ref := collection.Ref{Tenant: parts[0], Name: parts[1]}
		version, _ := strconv.Atoi(strings.TrimSuffix(parts[2], ".json"))
		if key == versionKey(ref, version) {
			versions[ref] = append(versions[ref], version)
		}
	}
	return versions, nil
}

// CollectionVersions returns a tenant's collections, each with a number that grows when it changes. An empty tenant
// stands for all.
func (s *Store) CollectionVersions(ctx context.Context, tenant string) (map[collection.Ref]int, error) {
	prefix := collectionsPrefix
	if tenant != "" {
		prefix += tenant + "_"
	}
	all, err := s.listVersions(ctx, prefix)
	newest := map[collection.Ref]int{}
	for ref, versions := range all {
		newest[ref] = slices.Max(versions)
	}
	return newest, err
}

// Collection returns a collection, or ErrNoCollection.
func (s *Store) Collection(ctx context.Context, ref collection.Ref) (collection.Stored, error) {
	stored, _, err := s.readCollection(ctx, ref)
	return stored, err
}

// Collections returns a tenant's collections, in no order. One that cannot be read has only its Ref and its Damage.
func (s *Store) Collections(ctx context.Context, tenant string) ([]collection.Collection, error) {
	versions, err := s.CollectionVersions(ctx, tenant)
	if err != nil {
		return nil, err
	}
	all := make([]collection.Collection, len(versions))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(maxReadAhead)
	for i, ref := range slices.Collect(maps.Keys(versions)) {
		reads.Go(func() error {
			stored, err := s.readVersion(ctx, ref, versions[ref])
			if errors.Is(err, ErrNotFound) { // replaced or removed since the listing
				stored, err = s.Collection(ctx, ref)
			}
			switch {
			case err == nil:
				all[i] = stored.Collection
			case errors.Is(err, ErrBadCollection):
				all[i] = collection.Collection{Ref: ref, Damage: err.Error()}
			case !errors.Is(err, ErrNoCollection):
				return err
			}
			return nil
		})
	}
	err = reads.Wait()
	return slices.DeleteFunc(all, func(c collection.Collection) bool { return c.Name == "" }), err
}

func (s *Store) readCollection(ctx context.Context, ref collection.Ref) (c collection.Stored, version int, _ error) {
	if !collection.ValidName(ref.Name) {
		return c, 0, ErrNoCollection
	}
	for {
		all, err := s.listVersions(ctx, versionsPrefix(ref))
		if err != nil {
			return c, 0, err
		}
		if len(all[ref]) == 0 {
			return c, 0, ErrNoCollection
		}
		missed := version
		version = slices.Max(all[ref])
		c, err = s.readVersion(ctx, ref, version)
		if !errors.Is(err, ErrNotFound) || version == missed { // or it was replaced or removed since the listing
			return c, version, err
		}
	}
}

func (s *Store) readVersion(ctx context.Context, ref collection.Ref, version int) (c collection.Stored, _ error) {
	data, err := objstore.ReadAll(ctx, s.System(), versionKey(ref, version))
	if err != nil {
		return c, fmt.Errorf("reading a collection: %w", err)
	}
	if json.Unmarshal(data, &c) != nil || c.Ref != ref || c.FormatVersion > collection.FormatVersion {
		return collection.Stored{}, ErrBadCollection
	}
	return c, nil
}

// UpdateCollection applies a change to the newest version, and returns the result. If another writer gets in between,
// change is called again with that one's version. The same change by two writers counts as one.
// An error of change ends the update.
func (s *Store) UpdateCollection(
	ctx context.Context, ref collection.Ref, change func(*collection.Stored) error,
) (collection.Stored, error) {
	return s.updateCollection(ctx, ref, false, change)
}

// PutCollection is UpdateCollection, but starts from an empty collection where there is none.
func (s *Store) PutCollection(
	ctx context.Context, ref collection.Ref, change func(*collection.Stored) error,
) (collection.Stored, error) {
	if err := s.Prepare(ctx); err != nil {
		return collection.Stored{}, fmt.Errorf("creating the system bucket: %w", err)
	}
	return s.updateCollection(ctx, ref, collection.ValidName(ref.Name), change)
}

func (s *Store) updateCollection(
	ctx context.Context, ref collection.Ref, create bool, change func(*collection.Stored) error,
) (collection.Stored, error) {
	for {
		stored, version, err := s.readCollection(ctx, ref)
		if create && errors.Is(err, ErrNoCollection) {
			stored.FormatVersion, stored.Ref = collection.FormatVersion, ref
		} else if err != nil {
			return stored, err
		}
		before, _ := Marshal(stored) // plain values
		if err := change(&stored); err != nil {
			return stored, err
		}
		after, _ := Marshal(stored)
		if bytes.Equal(before, after) {
			return stored, nil
		}
		won, err := s.addVersion(ctx, ref, version+1, after)
		if won || err != nil {
			return stored, err
		}
	}
}

// addVersion says whether the version is this writer's, and removes old ones.
func (s *Store) addVersion(ctx context.Context, ref collection.Ref, version int, data []byte) (won bool, err error) {
	err = s.System().Add(ctx, objstore.Object{Key: versionKey(ref, version), Data: data})
	if _, lost := errors.AsType[*objstore.ConflictError](err); lost {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("storing a collection: %w", err)
	}
	all, err := s.listVersions(ctx, versionsPrefix(ref))
	if err != nil {
		return false, err
	}
	// Versions go oldest first. So if the one that was read has gone, this number may have been used and freed.
	if version > 1 && !slices.Contains(all[ref], version-1) {
		return false, s.System().Delete(ctx, versionKey(ref, version))
	}
	_ = s.deleteVersions(ctx, ref, all[ref][:max(len(all[ref])-keptVersions, 0)]) // or else at the next change
	return true, nil
}

func (s *Store) deleteVersions(ctx context.Context, ref collection.Ref, versions []int) error {
	for _, version := range versions {
		if err := s.System().Delete(ctx, versionKey(ref, version)); err != nil {
			return fmt.Errorf("deleting a version of a collection: %w", err)
		}
	}
	return nil
}

// DeleteCollection removes a collection and its address, but not its runs.
func (s *Store) DeleteCollection(ctx context.Context, ref collection.Ref) error {
	if err := s.address(ref).Remove(ctx); err != nil {
		return fmt.Errorf("removing the collection's pages: %w", err)
	}
	all, err := s.listVersions(ctx, versionsPrefix(ref))
	if err != nil {
		return err
	}
	return s.deleteVersions(ctx, ref, all[ref])
}

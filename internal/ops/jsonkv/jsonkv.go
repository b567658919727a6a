// Package jsonkv keeps small JSON values under a prefix of a bucket that several replicas share.
package jsonkv

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"baleen/pkg/objstore"
)

// Store holds values of one type by name.
type Store[T any] struct {
	bucket objstore.Bucket
	prefix string
}

// New returns the store at a prefix, which ends in a slash.
func New[T any](bucket objstore.Bucket, prefix string) Store[T] { return Store[T]{bucket, prefix} }

// Get returns a value, and whether there is one.
func (s Store[T]) Get(ctx context.Context, name string) (value T, found bool, err error) {
	data, err := objstore.ReadAll(ctx, s.bucket, s.prefix+name)
	if errors.Is(err, objstore.ErrNotFound) {
		return value, false, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return value, false, fmt.Errorf("reading from %s: %w", s.prefix, err)
	}
	return value, true, nil
}

// Add stores a value unless the name has another. Of several who add different values, one wins.
func (s Store[T]) Add(ctx context.Context, name string, value T) (won bool, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return false, fmt.Errorf("encoding a value for %s: %w", s.prefix, err)
	}
	err = s.bucket.Add(ctx, objstore.Object{Key: s.prefix + name, Data: data})
	if _, lost := errors.AsType[*objstore.ConflictError](err); lost {
		return false, nil
	}
	return err == nil, err
}

// Put stores a value in place of any other.
func (s Store[T]) Put(ctx context.Context, name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encoding a value for %s: %w", s.prefix, err)
	}
	return s.bucket.Put(ctx, s.prefix+name, bytes.NewReader(data))
}

// Delete removes a value, if there is one.
func (s Store[T]) Delete(ctx context.Context, name string) error {
	return s.bucket.Delete(ctx, s.prefix+name)
}

// Names returns the names in byte order.
func (s Store[T]) Names(ctx context.Context) (names []string, err error) {
	for key, err := range s.bucket.List(ctx, s.prefix, "") {
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", s.prefix, err)
		}
		names = append(names, strings.TrimPrefix(key, s.prefix))
	}
	return names, nil
}

// Sweep removes the values that are stale. One that cannot be read does not keep it from the others.
func (s Store[T]) Sweep(ctx context.Context, stale func(T) bool) error {
	names, failure := s.Names(ctx)
	for _, name := range names {
		value, found, err := s.Get(ctx, name)
		if found && stale(value) {
			err = s.Delete(ctx, name)
		}
		if err != nil {
			failure = err
		}
	}
	return failure
}

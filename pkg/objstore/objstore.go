// Package objstore keeps a run's objects in a bucket of its own, on S3 or in a folder.
package objstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"baleen/pkg/objstore/internal/folder"
	"baleen/pkg/objstore/internal/names"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrExists      = errors.New("bucket already exists")
	ErrNotFound    = names.ErrNotFound
	ErrLocked      = folder.ErrLocked
	ErrNotPlain    = folder.ErrNotPlain
	ErrQuota       = errors.New("the store allows no more buckets")
	ErrInvalidName = names.ErrInvalid
)

// Private starts the keys of objects that hold secrets. In a folder, only the owner can reach them.
const Private = "private/"

// Store is a set of buckets. It and its buckets are safe for concurrent use.
type Store interface {
	// Bucket does no I/O. If the name is invalid, every call on the bucket gives ErrInvalidName.
	Bucket(name Name) Bucket
	Close() error
}

// Name names the bucket of a run or of a collection. The zero Name is the system bucket, for what belongs to neither.
type Name struct{ Tenant, Run, Collection string }

// Object is a key with its content.
type Object struct {
	Key  string
	Data []byte
}

// Bucket holds objects. A key is parts joined by "/". A part has ASCII letters, digits,
// ".", "_" and "-", and does not start with a dot. Call Create before writing.
type Bucket interface {
	// Create makes the bucket, or gives ErrExists.
	Create(ctx context.Context) error
	// Remove deletes the bucket with all in it. An absent bucket is no error.
	Remove(ctx context.Context) error
	// Location is the folder's path or s3://bucket/prefix, for people.
	Location() string

	// Add writes objects that do not exist yet, in no set order. Readers see each whole or not
	// at all, and all are durable on return. An existing object with the same bytes counts as
	// written. If some have other bytes, the rest are written and the error is a *ConflictError.
	Add(ctx context.Context, objects ...Object) error
	// Put streams r into an object, replacing any old one atomically and durably.
	Put(ctx context.Context, key string, r io.Reader) error
	// Replace overwrites an object if confirm then succeeds. On S3 it gives a *ConflictError if the object has
	// changed since before confirm was called; in a folder, Lock keeps other writers out.
	Replace(ctx context.Context, o Object, confirm func() error) error
	// Get opens an object, or gives ErrNotFound.
	Get(ctx context.Context, key string) (io.ReadCloser, error)
	// List yields, in byte order, the keys that start with prefix and sort after after.
	// An error ends the sequence. An absent bucket gives ErrNotFound. SeaweedFS sorts folder by
	// folder, so do not let a key, or after, start with the name of a folder beside it.
	List(ctx context.Context, prefix, after string) iter.Seq2[string, error]
	// Delete removes objects. An absent one is no error.
	Delete(ctx context.Context, keys ...string) error

	// Lock claims a folder until unlock is called or the process dies, or gives ErrLocked.
	// On S3 it always succeeds: writers there exclude each other through Add.
	Lock() (unlock func(), err error)
}

// ConflictError lists the keys that Add found to hold other bytes, in the order given.
type ConflictError struct{ Keys []string }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%d of the objects already exist with other content", len(e.Keys))
}

func conflictOrNil(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return &ConflictError{Keys: keys}
}

// ReadAll returns an object's whole content.
func ReadAll(ctx context.Context, b Bucket, key string) ([]byte, error) {
	r, err := b.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// hasContent reports whether r gives exactly data, and closes it.
func hasContent(r io.ReadCloser, data []byte) (bool, error) {
	defer r.Close()
	stored, err := io.ReadAll(io.LimitReader(r, int64(len(data))+1))
	return string(stored) == string(data), err
}

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

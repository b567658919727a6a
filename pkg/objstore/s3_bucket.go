package objstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"baleen/pkg/objstore/internal/names"
)

// deleteBatch is the most keys that S3 deletes in one request.
const deleteBatch = 1000

// s3Bucket is a whole bucket, or a prefix in a shared one. Its unexported methods take full keys.
type s3Bucket struct {
	store *s3Store
	name  string
	// prefix and marker are set only in a shared bucket.
	prefix, marker string
}

func (b s3Bucket) Location() string {
	return strings.TrimSuffix("s3://"+b.name+"/"+b.prefix, "/")
}

func (b s3Bucket) Lock() (func(), error) { return func() {}, nil }

func (b s3Bucket) Create(ctx context.Context) error {
	if b.marker == "" {
		return b.makeBucket(ctx)
	}
	if b.store.config.SingleBucket == "" { // a tenant's collections share a bucket
		if err := b.makeBucket(ctx); err != nil && !errors.Is(err, ErrExists) {
			return err
		}
	}
	stored, err := b.addObject(ctx, b.marker, []byte(rand.Text()))
	if err == nil && !stored {
		return ErrExists
	}
	return err
}

func (b s3Bucket) makeBucket(ctx context.Context) error {
	// Asking first matters: in us-east-1, AWS answers 200 to making a bucket that one already has.
	if err := b.expectNoBucket(ctx); err != nil {
		return err
	}
	err := b.store.request(ctx, func(ctx context.Context) error {
		return b.store.client.MakeBucket(ctx, b.name, minio.MakeBucketOptions{Region: b.store.config.Region})
	})
	if hasStatus(err, http.StatusConflict) && errors.Is(b.expectNoBucket(ctx), ErrExists) {
		return ErrExists
	}
	return err
}

func (b s3Bucket) expectNoBucket(ctx context.Context) error {
	err := b.store.request(ctx, func(ctx context.Context) error {
		exists, err := b.store.client.BucketExists(ctx, b.name)
		if exists {
			return ErrExists
		}
		return err
	})
	if refusal, ok := errors.AsType[s3Error](err); ok && refusal.status < http.StatusInternalServerError {
		return b.explain(ctx, refusal)
	}
	return err
}

// explain finds the cause of a refused HEAD of the bucket, which has no body, by asking for a listing.
func (b s3Bucket) explain(ctx context.Context, refusal s3Error) error {
	for _, err := range b.listObjects(ctx, b.prefix, "") {
		if explained, ok := errors.AsType[s3Error](err); ok {
			refusal = explained
		}
		break
	}
	if refusal.code == "AccessDenied" {
		return fmt.Errorf("%w; if they may, another account has a bucket of this name, so choose another", refusal)
	}
	return refusal
}

func (b s3Bucket) Remove(ctx context.Context) error {
	var keys []string
	for key, err := range b.listObjects(ctx, b.prefix, "") {
		if err != nil {
			return ignoreNotFound(err)
		}
		keys = append(keys, key)
	}
	if err := b.removeObjects(ctx, keys); err != nil {
		return err
	}
	if b.marker != "" {
		return b.removeObjects(ctx, []string{b.marker})
	}
	return ignoreNotFound(b.store.request(ctx, func(ctx context.Context) error {
		return b.store.client.RemoveBucket(ctx, b.name)
	}))
}

func (b s3Bucket) Delete(ctx context.Context, keys ...string) error {
	if err := names.CheckKeys(keys...); err != nil {
		return err
	}
	full := make([]string, len(keys))
	for i, key := range keys {
		full[i] = b.prefix + key
	}
	return b.removeObjects(ctx, full)
}

func (b s3Bucket) removeObjects(ctx context.Context, keys []string) error {
	for batch := range slices.Chunk(keys, deleteBatch) {
		objects := make([]minio.ObjectInfo, len(batch))
		for i, key := range batch {
			objects[i].Key = key
		}
		err := b.store.request(ctx, func(ctx context.Context) error {
			results, err := b.store.client.RemoveObjectsWithIter(ctx, b.name, slices.Values(objects),
				minio.RemoveObjectsOptions{})
			if err != nil {
				return err
			}
			for result := range results {
				if ignoreNotFound(translate(ctx, result.Err)) != nil {
					return result.Err
				}
			}
			return ctx.Err() // the client ends the sequence silently when ctx is done
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b s3Bucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := names.CheckKeys(key); err != nil {
		return nil, err
	}
	return b.getObject(ctx, b.prefix+key)
}

func (b s3Bucket) getObject(ctx context.Context, key string) (io.ReadCloser, error) {
	ctx, timer, done := b.store.withStallTimer(ctx)
	body, _, _, err := b.store.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	if err != nil {
		defer done()
		return nil, translate(ctx, err)
	}
	timer.Stop()
	return &download{body: body, timer: timer, timeout: b.store.config.Timeout, done: done}, nil
}

// download fails a Read that the server leaves waiting.
type download struct {
	body    io.ReadCloser
	timer   *time.Timer
	timeout time.Duration
	done    func()
}

func (d *download) Read(p []byte) (int, error) {
	d.timer.Reset(d.timeout)
	defer d.timer.Stop()
	return d.body.Read(p)
}

func (d *download) Close() error {
	defer d.done()
	return d.body.Close()
}

func (b s3Bucket) List(ctx context.Context, prefix, after string) iter.Seq2[string, error] {
	// SeaweedFS forgets the prefix when the starting point lies outside it.
	startAfter := ""
	if len(after) > len(prefix) && strings.HasPrefix(after, prefix) {
		startAfter = b.prefix + after
	}
	return func(yield func(string, error) bool) {
		empty := true
		for key, err := range b.listObjects(ctx, b.prefix+prefix, startAfter) {
			if err != nil {
				yield("", err)
				return
			}
			empty = false
			key = strings.TrimPrefix(key, b.prefix)
			if key > after && names.CheckKeys(key) == nil && !yield(key, nil) {
				return
			}
		}
		if empty && b.marker != "" {
			if err := b.expectMarker(ctx); err != nil {
				yield("", err)
			}
		}
	}
}

func (b s3Bucket) expectMarker(ctx context.Context) error {
	return b.store.request(ctx, func(ctx context.Context) error {
		_, err := b.store.client.StatObject(ctx, b.name, b.marker, minio.StatObjectOptions{})
		return err
	})
}

func (b s3Bucket) listObjects(ctx context.Context, prefix, after string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		ctx, timer, done := b.store.withStallTimer(ctx)
		defer done()
		options := minio.ListObjectsOptions{Prefix: prefix, StartAfter: after, Recursive: true}
		for object := range b.store.client.ListObjectsIter(ctx, b.name, options) {
			timer.Stop()
			if object.Err != nil {
				yield("", translate(ctx, object.Err))
				return
			}
			if strings.HasPrefix(object.Key, prefix) && !yield(object.Key, nil) {
				return
			}
			timer.Reset(b.store.config.Timeout)
		}
		if ctx.Err() != nil { // the client ends the sequence silently when ctx is done
			yield("", context.Cause(ctx))
		}
	}
}

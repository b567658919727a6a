package objstore

import (
	"context"
	"errors"

	"github.com/minio/minio-go/v7"

	"baleen/pkg/objstore/internal/names"
)

func (b s3Bucket) Replace(ctx context.Context, o Object, confirm func() error) error {
	if err := names.CheckKeys(o.Key); err != nil {
		return err
	}
	key := b.prefix + o.Key
	etag, err := b.etagOf(ctx, key)
	if err == nil {
		if err := confirm(); err != nil {
			return err
		}
		err = b.putIfMatch(ctx, key, o.Data, etag)
	}
	if conditionFailed(err) || errors.Is(err, ErrNotFound) {
		return &ConflictError{Keys: []string{o.Key}}
	}
	return err
}

// etagOf returns an object's ETag, without its quotes.
func (b s3Bucket) etagOf(ctx context.Context, key string) (etag string, err error) {
	err = b.store.request(ctx, func(ctx context.Context) error {
		object, err := b.store.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
		etag = object.ETag
		return err
	})
	return etag, err
}

func (b s3Bucket) putIfMatch(ctx context.Context, key string, data []byte, etag string) error {
	options := putOptions(key)
	options.SetMatchETag(etag)
	if b.store.bareETags {
		// The client always adds quotes, and then signs the header. Header shares this value with the options.
		options.Header()["If-Match"][0] = etag
	}
	return b.putObject(ctx, key, data, options)
}

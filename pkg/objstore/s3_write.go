package objstore

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"path"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"baleen/pkg/objstore/internal/names"
)

const (
	// partSize is all the memory that Put needs. With S3's 10,000 parts it allows 78 GiB.
	partSize = 8 << 20

	// The waits add up to more than the second in which R2 takes one write of a key.
	collisionRetries = 8
	collisionWait    = 50 * time.Millisecond
)

func (b s3Bucket) Add(ctx context.Context, objects ...Object) error {
	if err := checkObjects(objects); err != nil {
		return err
	}
	stored := make([]bool, len(objects))
	writers, ctx := errgroup.WithContext(ctx)
	limit, release := b.store.takeWriters(len(objects))
	defer release()
	writers.SetLimit(limit)
	for i, o := range objects {
		writers.Go(func() (err error) {
			stored[i], err = b.addObject(ctx, b.prefix+o.Key, o.Data)
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	var conflicts []string
	for i, o := range objects {
		if !stored[i] {
			conflicts = append(conflicts, o.Key)
		}
	}
	return conflictOrNil(conflicts)
}

// addObject writes a key unless it exists, and reports whether it now holds data.
func (b s3Bucket) addObject(ctx context.Context, key string, data []byte) (bool, error) {
	options := putOptions(key)
	options.SetMatchETagExcept("*")
	err := b.putObject(ctx, key, data, options)
	if !conditionFailed(err) {
		return err == nil, err
	}
	// The object may be ours: the client repeats a write whose reply was lost.
	existing, err := b.getObject(ctx, key)
	if err != nil {
		return false, err
	}
	return hasContent(existing, data)
}

func (b s3Bucket) putObject(ctx context.Context, key string, data []byte, options minio.PutObjectOptions) error {
	md5Sum, sha256Sum := checksums(data)
	return b.store.write(ctx, func(ctx context.Context) error {
		body := bytes.NewReader(data)
		_, err := b.store.client.PutObject(ctx, b.name, key, body, body.Size(), md5Sum, sha256Sum, options)
		return err
	})
}

// write runs a request that writes a key, and repeats it for as long as another write of that key is in its way.
func (s *s3Store) write(ctx context.Context, do func(context.Context) error) error {
	waits := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(collisionWait), backoff.WithMaxInterval(time.Second))
	return backoff.Retry(func() error {
		err := s.request(ctx, do)
		if writesCollided(err) {
			return err
		}
		return backoff.Permanent(err)
	}, backoff.WithContext(backoff.WithMaxRetries(waits, collisionRetries), ctx))
}

// putOptions turns off the client's signing in chunks, which copies the body. Each request
// signs the hash of its whole body instead, so the server still checks what it got.
func putOptions(key string) minio.PutObjectOptions {
	return minio.PutObjectOptions{ContentType: contentType(key), DisableContentSha256: true}
}

// checksums returns a body's Content-MD5, without which a bucket under Object Lock refuses it, and the hash to sign.
func checksums(data []byte) (md5Base64, sha256Hex string) {
	md5Sum := md5.Sum(data)
	sha256Sum := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(md5Sum[:]), hex.EncodeToString(sha256Sum[:])
}

func contentType(key string) string {
	switch path.Ext(key) {
	case ".md":
		return "text/markdown; charset=utf-8"
	case ".txt":
		return "text/plain; charset=utf-8"
	case ".json":
		return "application/json"
	case ".jsonl":
		return "application/x-ndjson"
	}
	return "application/octet-stream"
}

// Put sends the parts itself. The client's streaming upload has no time limit for each part, and takes
// io.ErrUnexpectedEOF from r for the end of the data, so it would store a cut-off stream as whole.
func (b s3Bucket) Put(ctx context.Context, key string, r io.Reader) error {
	if err := names.CheckKeys(key); err != nil {
		return err
	}
	key = b.prefix + key
	var part bytes.Buffer
	if err := readPart(&part, r); err != nil {
		return err
	}
	if part.Len() < partSize {
		return b.putObject(ctx, key, part.Bytes(), putOptions(key))
	}

	var upload string
	err := b.store.request(ctx, func(ctx context.Context) (err error) {
		upload, err = b.store.client.NewMultipartUpload(ctx, b.name, key, putOptions(key))
		return err
	})
	if err != nil {
		return err
	}
	if err = b.putParts(ctx, key, upload, &part, r); err != nil {
		// Parts that stay behind are billed. If this fails too, the first error says why.
		_ = b.store.request(context.WithoutCancel(ctx), func(ctx context.Context) error {
			return b.store.client.AbortMultipartUpload(ctx, b.name, key, upload)
		})
	}
	return err
}

// putParts uploads part, then the rest of r, and completes the upload.
func (b s3Bucket) putParts(ctx context.Context, key, upload string, part *bytes.Buffer, r io.Reader) error {
	var parts []minio.CompletePart
	for part.Len() > 0 {
		err := b.store.request(ctx, func(ctx context.Context) error {
			body := bytes.NewReader(part.Bytes())
			number := len(parts) + 1
			options := minio.PutObjectPartOptions{DisableContentSha256: true}
			options.Md5Base64, options.Sha256Hex = checksums(part.Bytes())
			sent, err := b.store.client.PutObjectPart(ctx, b.name, key, upload, number, body, body.Size(), options)
			parts = append(parts, minio.CompletePart{PartNumber: number, ETag: sent.ETag})
			return err
		})
		if err != nil {
			return err
		}
		if err := readPart(part, r); err != nil {
			return err
		}
	}
	return b.store.write(ctx, func(ctx context.Context) error {
		_, err := b.store.client.CompleteMultipartUpload(ctx, b.name, key, upload, parts, putOptions(key))
		return err
	})
}

func readPart(part *bytes.Buffer, r io.Reader) error {
	part.Reset()
	_, err := part.ReadFrom(io.LimitReader(r, partSize))
	return err
}

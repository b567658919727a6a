package local

import (
	"bytes"
	"context"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"baleen/pkg/objstore"
)

// memory is a store that lasts as long as the process.
type memory struct {
	mu      sync.Mutex
	buckets map[objstore.Name]contents
}

type contents map[string][]byte

func newMemory() *memory { return &memory{buckets: map[objstore.Name]contents{}} }

func (m *memory) Bucket(name objstore.Name) objstore.Bucket { return memoryBucket{m, name} }

func (m *memory) Close() error { return nil }

type memoryBucket struct {
	*memory
	name objstore.Name
}

func (b memoryBucket) Location() string { return "" }

// Lock always succeeds, as no other process can reach the bucket.
func (b memoryBucket) Lock() (func(), error) { return func() {}, nil }

func (b memoryBucket) Create(context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.buckets[b.name] != nil {
		return objstore.ErrExists
	}
	b.buckets[b.name] = contents{}
	return nil
}

func (b memoryBucket) Remove(context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.buckets, b.name)
	return nil
}

func (b memoryBucket) with(use func(contents) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.buckets[b.name] == nil {
		return objstore.ErrNotFound
	}
	return use(b.buckets[b.name])
}

func (b memoryBucket) Add(_ context.Context, objects ...objstore.Object) error {
	return b.with(func(c contents) error {
		var conflicts []string
		for _, o := range objects {
			if old, exists := c[o.Key]; !exists {
				c[o.Key] = bytes.Clone(o.Data)
			} else if !bytes.Equal(old, o.Data) {
				conflicts = append(conflicts, o.Key)
			}
		}
		if len(conflicts) > 0 {
			return &objstore.ConflictError{Keys: conflicts}
		}
		return nil
	})
}

func (b memoryBucket) Put(_ context.Context, key string, r io.Reader) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return b.with(func(c contents) error {
		c[key] = data
		return nil
	})
}

func (b memoryBucket) Replace(ctx context.Context, o objstore.Object, confirm func() error) error {
	if err := confirm(); err != nil {
		return err
	}
	return b.Put(ctx, o.Key, bytes.NewReader(o.Data))
}

func (b memoryBucket) Get(_ context.Context, key string) (r io.ReadCloser, err error) {
	err = b.with(func(c contents) error {
		data, exists := c[key]
		if !exists {
			return objstore.ErrNotFound
		}
		r = io.NopCloser(bytes.NewReader(data))
		return nil
	})
	return r, err
}

func (b memoryBucket) List(_ context.Context, prefix, after string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var keys []string
		if err := b.with(func(c contents) error {
			keys = slices.Sorted(maps.Keys(c))
			return nil
		}); err != nil {
			yield("", err)
		}
		for _, key := range keys {
			if strings.HasPrefix(key, prefix) && key > after && !yield(key, nil) {
				return
			}
		}
	}
}

func (b memoryBucket) Delete(_ context.Context, keys ...string) error {
	return b.with(func(c contents) error {
		for _, key := range keys {
			delete(c, key)
		}
		return nil
	})
}

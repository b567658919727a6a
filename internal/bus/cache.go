package bus

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	cacheBucket = "baleen-robots"
	cacheBytes  = 64 << 20
	// CacheTTL is how long the fleet keeps a site's robots rules.
	CacheTTL = time.Hour
)

// CreateCache creates the cache that workers share, if need be.
func (c *Conn) CreateCache(ctx context.Context) error {
	_, err := c.bucket(ctx, jetstream.KeyValueConfig{Bucket: cacheBucket, TTL: CacheTTL, MaxBytes: cacheBytes})
	return err
}

// Cached returns what a worker has shared under a key, or nil. A cache that is away has nothing.
func (c *Conn) Cached(ctx context.Context, key string) []byte {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	kv, err := c.js.KeyValue(ctx, cacheBucket)
	if err != nil {
		return nil
	}
	entry, err := kv.Get(ctx, cacheKey(key))
	if err != nil {
		return nil
	}
	return entry.Value()
}

// Cache shares a value with the other workers, if the cache is there and has room.
func (c *Conn) Cache(ctx context.Context, key string, value []byte) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if kv, err := c.js.KeyValue(ctx, cacheBucket); err == nil {
		_, _ = kv.Put(ctx, cacheKey(key), value)
	}
}

// cacheKey also keeps a redirect's host, which no scan has seen, out of subjects.
func cacheKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

package objstore

import (
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
)

const (
	systemFolder = ".baleen"

	// With two hyphens, these three fill the 63 characters of an S3 bucket's name.
	maxPrefix = 16
	maxTenant = 20
	maxRun    = 25

	maxKeyPart = 255 // what file systems allow a name
	maxKey     = 960 // S3's 1,024, less a tenant and a run
)

func (n Name) isSystem() bool { return n == Name{} }

func (n Name) check() error {
	if n.isSystem() {
		return nil
	}
	if !isLabel(n.Tenant, maxTenant) {
		return fmt.Errorf("%w: a tenant is 1 to %d of a-z, 0-9 and -", ErrInvalidName, maxTenant)
	}
	return checkRun(n.Run)
}

func checkRun(run string) error {
	if !isLabel(run, maxRun) || run[0] == '-' || run[len(run)-1] == '-' {
		return fmt.Errorf("%w: a run id looks like 20270102-173547-a1b2c3d4", ErrInvalidName)
	}
	return nil
}

func isLabel(s string, limit int) bool {
	return s != "" && len(s) <= limit && !strings.ContainsFunc(s, func(r rune) bool { return !isLabelChar(r) })
}

func isLabelChar(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' }

// isKeyPart refuses a leading dot, which rules out ".." and keeps such names for the store's own files.
func isKeyPart(s string) bool {
	return s != "" && len(s) <= maxKeyPart && s[0] != '.' && !strings.ContainsFunc(s, func(r rune) bool {
		return !isLabelChar(r) && (r < 'A' || r > 'Z') && r != '.' && r != '_'
	})
}

// checkKeys leaves the key out of its error, since part of a key comes from a URL.
func checkKeys(keys ...string) error {
	for _, key := range keys {
		for part := range strings.SplitSeq(key, "/") {
			if len(key) > maxKey || !isKeyPart(part) {
				return fmt.Errorf("%w: not an object key", ErrInvalidName)
			}
		}
	}
	return nil
}

func checkObjects(objects []Object) error {
	for _, o := range objects {
		if err := checkKeys(o.Key); err != nil {
			return err
		}
	}
	return nil
}

// invalidBucket stands in for a bucket whose name was refused.
type invalidBucket struct{ err error }

func (b invalidBucket) Create(context.Context) error                        { return b.err }
func (b invalidBucket) Remove(context.Context) error                        { return b.err }
func (b invalidBucket) Location() string                                    { return "" }
func (b invalidBucket) Add(context.Context, ...Object) error                { return b.err }
func (b invalidBucket) Put(context.Context, string, io.Reader) error        { return b.err }
func (b invalidBucket) Replace(context.Context, Object, func() error) error { return b.err }
func (b invalidBucket) Get(context.Context, string) (io.ReadCloser, error)  { return nil, b.err }
func (b invalidBucket) Delete(context.Context, ...string) error             { return b.err }
func (b invalidBucket) Lock() (func(), error)                               { return nil, b.err }
func (b invalidBucket) List(context.Context, string, string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { yield("", b.err) }
}

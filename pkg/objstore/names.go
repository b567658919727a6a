package objstore

import (
	"context"
	"io"
	"iter"

	"baleen/pkg/objstore/internal/names"
)

const (
	systemFolder      = ".baleen"
	collectionsFolder = "collections"
	// defaultTenant's collections are in collectionsFolder itself.
	defaultTenant = "default"
)

func (n Name) isSystem() bool { return n == Name{} }

func (n Name) check() error {
	if n.isSystem() {
		return nil
	}
	if err := names.CheckTenant(n.Tenant); err != nil {
		return err
	}
	if n.isCollection() {
		return names.CheckCollection(n.Collection)
	}
	return names.CheckRun(n.Run)
}

func (n Name) isCollection() bool { return n.Collection != "" && n.Run == "" }

func checkObjects(objects []Object) error {
	for _, o := range objects {
		if err := names.CheckKeys(o.Key); err != nil {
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

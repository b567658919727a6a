package objstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"baleen/pkg/objstore/internal/folder"
	"baleen/pkg/objstore/internal/names"
)

// abandonedAfter is the age at which a temporary file is taken to have lost its writer.
const abandonedAfter = time.Hour

// OpenDir returns a store that keeps a run in <path>/<Run>/ and the system bucket in
// <path>/.baleen/. A collection is in <path>/collections/<Collection>/, with collections-<Tenant>
// for any tenant but "default". It creates nothing until the first Create, follows no symbolic link
// to or in a bucket, and holds descriptors only during a call or a lock.
func OpenDir(path string) (Store, error) {
	if path == "" {
		return nil, errors.New("the store's folder is not named")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", path)
	}
	if err := ignoreMissing(err); err != nil {
		return nil, err
	}
	return dirStore(path), nil
}

type dirStore string

func (s dirStore) Close() error { return nil }

func (s dirStore) Bucket(name Name) Bucket {
	if err := name.check(); err != nil {
		return invalidBucket{err}
	}
	if name.isSystem() {
		return dirBucket{root: string(s), name: systemFolder}
	}
	if !name.isCollection() {
		return dirBucket{root: string(s), name: name.Run}
	}
	parent := collectionsFolder
	if name.Tenant != defaultTenant {
		parent += "-" + name.Tenant
	}
	return dirBucket{root: string(s), parent: parent, name: name.Collection}
}

// dirBucket is the folder name, in root or in the folder parent there.
type dirBucket struct{ root, parent, name string }

func (b dirBucket) Location() string { return filepath.Join(b.root, b.parent, b.name) }

// openAbove opens the folder that holds the bucket. Only root may be a link.
func (b dirBucket) openAbove(create bool) (*folder.Folder, error) {
	root, err := folder.Open(b.root)
	if err != nil || b.parent == "" {
		return root, err
	}
	defer root.Close()
	if create {
		return root.EnsureChild(b.parent, folder.Perm)
	}
	return root.Child(b.parent)
}

func (b dirBucket) openTop() (*folder.Folder, error) {
	above, err := b.openAbove(false)
	if err != nil {
		return nil, err
	}
	defer above.Close()
	return above.Child(b.name)
}

func (b dirBucket) open(ctx context.Context) (openFolders, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	top, err := b.openTop()
	if err != nil {
		return nil, names.MissingAsNotFound(err)
	}
	return openFolders{"": top}, nil
}

func (b dirBucket) Create(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.MkdirAll(b.root, folder.Perm); err != nil {
		return err
	}
	root, err := b.openAbove(true)
	if err != nil {
		return err
	}
	defer root.Close()
	err = root.Mkdir(b.name, folder.Perm)
	if err == nil {
		return root.Sync()
	}
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	top, err := root.Child(b.name)
	if err != nil {
		return err
	}
	defer top.Close()
	top.RemoveTemps(abandonedAfter)
	return ErrExists
}

func (b dirBucket) Remove(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	above, err := b.openAbove(false)
	if err != nil {
		return ignoreMissing(err)
	}
	defer above.Close()
	return above.RemoveAll(b.name)
}

func (b dirBucket) Lock() (func(), error) {
	top, err := b.openTop()
	if err != nil {
		return nil, names.MissingAsNotFound(err)
	}
	unlock, err := top.Lock()
	if err != nil {
		top.Close()
		return nil, err
	}
	// Only the holder writes to a run, but any process may be writing to the system bucket.
	if b.name != systemFolder {
		top.RemoveTemps(0)
	}
	return sync.OnceFunc(func() {
		unlock()
		top.Close()
	}), nil
}

func (b dirBucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := names.CheckKeys(key); err != nil {
		return nil, err
	}
	t, err := b.open(ctx)
	if err != nil {
		return nil, err
	}
	defer t.close()
	parent, name, err := t.parent(key, false)
	if err != nil {
		return nil, names.MissingAsNotFound(err)
	}
	file, err := parent.OpenFile(name)
	if err != nil {
		return nil, names.MissingAsNotFound(err)
	}
	return file, nil
}

func ignoreMissing(err error) error { return ignoreNotFound(names.MissingAsNotFound(err)) }

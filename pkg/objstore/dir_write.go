package objstore

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"baleen/pkg/objstore/internal/folder"
	"baleen/pkg/objstore/internal/names"
)

// openFolders holds the folders of a bucket that one call has opened, by key: "", "accepted/" and so on.
type openFolders map[string]*folder.Folder

func (t openFolders) top() *folder.Folder { return t[""] }

func (t openFolders) close() {
	for _, f := range t {
		f.Close()
	}
}

// parent opens the folder that holds key, one level at a time, and returns the key's last part.
func (t openFolders) parent(key string, create bool) (*folder.Folder, string, error) {
	dir, name := path.Split(key)
	if f, ok := t[dir]; ok {
		return f, name, nil
	}
	above, dirName, err := t.parent(strings.TrimSuffix(dir, "/"), create)
	if err != nil {
		return nil, "", err
	}
	var f *folder.Folder
	switch {
	case !create:
		f, err = above.Child(dirName)
	case dir == Private:
		f, err = above.EnsureChild(dirName, folder.PrivatePerm)
	default:
		f, err = above.EnsureChild(dirName, folder.Perm)
	}
	if err != nil {
		return nil, "", err
	}
	t[dir] = f
	return f, name, nil
}

// unsyncedFolders is a set of folders whose entries are not yet durable.
type unsyncedFolders map[*folder.Folder]struct{}

func (c unsyncedFolders) sync() error {
	for f := range c {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	return nil
}

// Add flushes the contents before it gives them their names. In the other order, a power cut
// could leave a key with part of its content, which a second Add could never replace.
func (b dirBucket) Add(ctx context.Context, objects ...Object) error {
	if err := checkObjects(objects); err != nil || len(objects) == 0 {
		return err
	}
	t, err := b.open(ctx)
	if err != nil {
		return err
	}
	defer t.close()

	temps, err := writeTemps(ctx, t.top(), objects)
	defer func() {
		for _, temp := range temps {
			_ = t.top().Remove(temp)
		}
	}()
	if err != nil {
		return err
	}

	var conflicts []string
	folders := unsyncedFolders{}
	for _, o := range objects {
		parent, name, err := t.parent(o.Key, true)
		if err != nil {
			return err
		}
		// Also where the object exists: its writer may have died before the sync.
		folders[parent] = struct{}{}
		stored, err := publish(t.top(), temps[0], parent, name, o.Data)
		if err != nil {
			return err
		}
		if !stored {
			conflicts = append(conflicts, o.Key)
		}
		temps = temps[1:]
	}
	if err := folders.sync(); err != nil {
		return err
	}
	return conflictOrNil(conflicts)
}

// writeTemps writes the objects durably to temporary files. It returns their names even after an error.
func writeTemps(ctx context.Context, top *folder.Folder, objects []Object) ([]string, error) {
	syncAll := folder.PreferSyncAll(len(objects))
	stem := folder.TempName()
	temps := make([]string, 0, len(objects))
	for i, o := range objects {
		if err := ctx.Err(); err != nil {
			return temps, err
		}
		temp := stem + strconv.Itoa(i)
		if err := top.Write(temp, bytes.NewReader(o.Data), folder.FilePerm, !syncAll); err != nil {
			return temps, err
		}
		temps = append(temps, temp)
	}
	if syncAll {
		return temps, top.SyncAll()
	}
	return temps, nil
}

// publish moves a temporary file to its name, or deletes it if the name is taken. It reports
// whether the name now holds data.
func publish(top *folder.Folder, temp string, parent *folder.Folder, name string, data []byte) (bool, error) {
	err := top.Move(temp, parent, name)
	if !errors.Is(err, fs.ErrExist) {
		return err == nil, err
	}
	_ = top.Remove(temp)
	existing, err := parent.OpenFile(name)
	if err != nil {
		return false, err
	}
	return hasContent(existing, data)
}

func (b dirBucket) Put(ctx context.Context, key string, r io.Reader) error {
	if err := names.CheckKeys(key); err != nil {
		return err
	}
	t, err := b.open(ctx)
	if err != nil {
		return err
	}
	defer t.close()
	parent, name, err := t.parent(key, true)
	if err != nil {
		return err
	}
	return t.top().Put(r, folder.FilePerm, parent, name)
}

func (b dirBucket) Replace(ctx context.Context, o Object, confirm func() error) error {
	if err := confirm(); err != nil {
		return err
	}
	return b.Put(ctx, o.Key, bytes.NewReader(o.Data))
}

func (b dirBucket) Delete(ctx context.Context, keys ...string) error {
	if err := names.CheckKeys(keys...); err != nil {
		return err
	}
	t, err := b.open(ctx)
	if err != nil {
		return ignoreNotFound(err)
	}
	defer t.close()
	folders := unsyncedFolders{}
	for _, key := range keys {
		parent, name, err := t.parent(key, false)
		if err == nil {
			folders[parent] = struct{}{}
			err = parent.Remove(name)
		}
		if err := ignoreMissing(err); err != nil {
			return err
		}
	}
	return folders.sync()
}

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
)

// tree holds the folders of a bucket that one call has opened, by key: "", "accepted/" and so on.
type tree map[string]*folder

func (t tree) top() *folder { return t[""] }

func (t tree) close() {
	for _, f := range t {
		f.close()
	}
}

// parent opens the folder that holds key, one level at a time, and returns the key's last part.
func (t tree) parent(key string, create bool) (*folder, string, error) {
	dir, name := path.Split(key)
	if f, ok := t[dir]; ok {
		return f, name, nil
	}
	above, dirName, err := t.parent(strings.TrimSuffix(dir, "/"), create)
	if err != nil {
		return nil, "", err
	}
	var f *folder
	switch {
	case !create:
		f, err = above.child(dirName)
	case dir == Private:
		f, err = above.ensureChild(dirName, privateFolderPerm)
	default:
		f, err = above.ensureChild(dirName, folderPerm)
	}
	if err != nil {
		return nil, "", err
	}
	t[dir] = f
	return f, name, nil
}

// changed is a set of folders whose entries are not yet durable.
type changed map[*folder]struct{}

func (c changed) sync() error {
	for f := range c {
		if err := f.sync(); err != nil {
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

	temps, err := stage(ctx, t.top(), objects)
	defer func() {
		for _, temp := range temps {
			_ = t.top().remove(temp)
		}
	}()
	if err != nil {
		return err
	}

	var conflicts []string
	folders := changed{}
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

// stage writes the objects durably to temporary files. It returns their names even after an error.
func stage(ctx context.Context, top *folder, objects []Object) ([]string, error) {
	together := syncsTogether(len(objects))
	stem := tempName()
	temps := make([]string, 0, len(objects))
	for i, o := range objects {
		if err := ctx.Err(); err != nil {
			return temps, err
		}
		temp := stem + strconv.Itoa(i)
		if err := top.write(temp, bytes.NewReader(o.Data), filePerm, !together); err != nil {
			return temps, err
		}
		temps = append(temps, temp)
	}
	if together {
		return temps, top.syncAll()
	}
	return temps, nil
}

// publish uses up a temporary file, and reports whether the name now holds data.
func publish(top *folder, temp string, parent *folder, name string, data []byte) (bool, error) {
	err := top.move(temp, parent, name)
	if !errors.Is(err, fs.ErrExist) {
		return err == nil, err
	}
	_ = top.remove(temp)
	existing, err := parent.open(name)
	if err != nil {
		return false, err
	}
	return holds(existing, data)
}

func (b dirBucket) Put(ctx context.Context, key string, r io.Reader) error {
	if err := checkKeys(key); err != nil {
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
	return t.top().put(r, filePerm, parent, name)
}

func (b dirBucket) Replace(ctx context.Context, o Object, confirm func() error) error {
	if err := confirm(); err != nil {
		return err
	}
	return b.Put(ctx, o.Key, bytes.NewReader(o.Data))
}

func (b dirBucket) Delete(ctx context.Context, keys ...string) error {
	if err := checkKeys(keys...); err != nil {
		return err
	}
	t, err := b.open(ctx)
	if err != nil {
		return ignoreNotFound(err)
	}
	defer t.close()
	folders := changed{}
	for _, key := range keys {
		parent, name, err := t.parent(key, false)
		if err == nil {
			folders[parent] = struct{}{}
			err = parent.remove(name)
		}
		if err := ignoreMissing(err); err != nil {
			return err
		}
	}
	return folders.sync()
}

package objstore

import (
	"context"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"baleen/pkg/objstore/internal/folder"
	"baleen/pkg/objstore/internal/names"
)

func (b dirBucket) List(ctx context.Context, prefix, after string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		t, err := b.open(ctx)
		if err != nil {
			yield("", err)
			return
		}
		defer t.close()
		listing{prefix, after, yield}.walk(ctx, t.top(), "")
	}
}

type listing struct {
	prefix, after string
	yield         func(string, error) bool
}

// walk yields the keys below f, whose own key is dir, and reports whether to go on.
func (l listing) walk(ctx context.Context, f *folder.Folder, dir string) bool {
	entries, err := f.Entries(func(name string) bool { return names.IsKeyPart(name) && l.enters(dir+name+"/") })
	if err != nil {
		return l.fail(err)
	}
	for _, key := range l.wanted(dir, entries) {
		if err := ctx.Err(); err != nil {
			return l.fail(err)
		}
		name, isFolder := strings.CutSuffix(key[len(dir):], "/")
		if !isFolder {
			if !l.yield(key, nil) {
				return false
			}
			continue
		}
		sub, err := f.Child(name)
		if err != nil {
			return l.fail(err)
		}
		more := l.walk(ctx, sub, key)
		sub.Close()
		if !more {
			return false
		}
	}
	return true
}

func (l listing) fail(err error) bool {
	l.yield("", err)
	return false
}

// enters reports whether a folder may hold a key to yield. It also holds for each such key with "/" after it.
func (l listing) enters(dir string) bool {
	inPrefix := strings.HasPrefix(dir, l.prefix) || strings.HasPrefix(l.prefix, dir)
	return inPrefix && (dir > l.after || strings.HasPrefix(l.after, dir))
}

// wanted returns, sorted, the keys to yield and the folders to enter, which end in "/".
func (l listing) wanted(dir string, entries []fs.FileInfo) []string {
	var keys []string
	for _, e := range entries {
		key := dir + e.Name()
		switch {
		case e.IsDir():
			keys = append(keys, key+"/")
		case e.Mode().IsRegular() && strings.HasPrefix(key, l.prefix) && key > l.after:
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

package folder

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Files are written under a name with this prefix, which no key can have, and then moved.
const tempPrefix = ".tmp-"

// TempName returns a fresh name for a file that is still being written.
func TempName() string { return tempPrefix + rand.Text() }

// Mkdir makes a folder inside f. It is durable after Sync.
func (f *Folder) Mkdir(name string, perm fs.FileMode) error {
	return f.pathError("mkdir", name, f.root.Mkdir(name, perm))
}

// EnsureChild opens a folder inside f, making it durably if it is absent.
func (f *Folder) EnsureChild(name string, perm fs.FileMode) (*Folder, error) {
	child, err := f.Child(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return child, err
	}
	if err := f.Mkdir(name, perm); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := f.Sync(); err != nil {
		return nil, err
	}
	return f.Child(name)
}

// Write makes a new file from r. After an error the file is gone.
func (f *Folder) Write(name string, r io.Reader, perm fs.FileMode, flush bool) error {
	// O_NONBLOCK does nothing to a regular file, but spares the four system calls with which Go sets and unsets it.
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, perm)
	if err != nil {
		return f.pathError("open", name, err)
	}
	_, err = io.Copy(file, r)
	if err == nil && flush {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = f.Remove(name)
	}
	return err
}

// Put writes r in f and durably moves it over a name in to, which is f or a folder below it.
func (f *Folder) Put(r io.Reader, perm fs.FileMode, to *Folder, name string) error {
	target, err := filepath.Rel(f.root.Name(), to.path(name))
	if err != nil {
		return err
	}
	temp := TempName()
	if err := f.Write(temp, r, perm, true); err != nil {
		return err
	}
	if err := f.root.Rename(temp, target); err != nil {
		_ = f.Remove(temp)
		return f.pathError("rename", temp, err)
	}
	return to.Sync()
}

// moveByLink is Move by way of a hard link.
func (f *Folder) moveByLink(name string, to *Folder, newName string) error {
	target, err := filepath.Rel(f.root.Name(), to.path(newName))
	if err != nil {
		return err
	}
	if err := f.root.Link(name, target); err != nil {
		return f.pathError("link", name, err)
	}
	return f.Remove(name)
}

// Remove deletes a file.
func (f *Folder) Remove(name string) error { return f.pathError("remove", name, f.root.Remove(name)) }

// RemoveChild deletes one folder, if it exists, inside the folder at path. Links in it are deleted, not followed.
func RemoveChild(path, name string) error {
	root, err := os.OpenRoot(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer root.Close()
	return root.RemoveAll(name)
}

// RemoveAll deletes one folder in f, if it exists. Links in it are deleted, not followed.
func (f *Folder) RemoveAll(name string) error { return f.root.RemoveAll(name) }

// RemoveTemps deletes what killed writers left at least age ago. What it cannot delete harms nothing.
func (f *Folder) RemoveTemps(age time.Duration) {
	entries, _ := f.Entries(func(name string) bool { return strings.HasPrefix(name, tempPrefix) })
	for _, e := range entries {
		if age == 0 || time.Since(e.ModTime()) >= age {
			_ = f.Remove(e.Name())
		}
	}
}

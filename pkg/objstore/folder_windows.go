package objstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const lockFile = ".lock"

// folder is a directory below an os.Root, which no link can lead out of. Links that stay
// inside are refused when they are met.
type folder struct {
	root     *os.Root
	relative string
	locked   *os.File
}

func openRoot(path string) (*folder, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return &folder{root: root, relative: "."}, nil
}

func (f *folder) path(name string) string { return filepath.Join(f.relative, name) }

func (f *folder) close() { _ = f.root.Close() }

// sync does nothing: Windows cannot flush a directory, and NTFS journals its changes.
func (f *folder) sync() error { return nil }

func (f *folder) expect(name string, kind fs.FileMode) error {
	info, err := f.root.Lstat(f.path(name))
	if err == nil && info.Mode().Type() != kind {
		return &fs.PathError{Op: "open", Path: f.path(name), Err: errNotPlain}
	}
	return err
}

func (f *folder) child(name string) (*folder, error) {
	if err := f.expect(name, fs.ModeDir); err != nil {
		return nil, err
	}
	root, err := f.root.OpenRoot(".")
	if err != nil {
		return nil, err
	}
	return &folder{root: root, relative: f.path(name)}, nil
}

func (f *folder) mkdir(name string, perm fs.FileMode) error { return f.root.Mkdir(f.path(name), perm) }

func (f *folder) create(name string, perm fs.FileMode) (*os.File, error) {
	return f.root.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

func (f *folder) open(name string) (*os.File, error) {
	if err := f.expect(name, 0); err != nil {
		return nil, err
	}
	return f.root.Open(f.path(name))
}

func (f *folder) entries() ([]fs.DirEntry, error) {
	return fs.ReadDir(f.root.FS(), filepath.ToSlash(f.relative))
}

func (f *folder) remove(name string) error { return f.root.Remove(f.path(name)) }

func (f *folder) replace(name string, to *folder, newName string) error {
	return f.root.Rename(f.path(name), to.path(newName))
}

func (f *folder) relink(name string, to *folder, newName string) error {
	if err := f.root.Link(f.path(name), to.path(newName)); err != nil {
		return err
	}
	return f.remove(name)
}

func (f *folder) lock() error {
	file, err := f.root.OpenFile(f.path(lockFile), os.O_RDWR|os.O_CREATE, filePerm)
	if err != nil {
		return err
	}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	if err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)); err != nil {
		_ = file.Close()
		if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
			return ErrLocked
		}
		return err
	}
	f.locked = file
	return nil
}

func (f *folder) unlock() { _ = f.locked.Close() }

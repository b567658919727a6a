// Package folder reads and durably writes files in a directory without following symbolic links.
package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Modes of new folders and files. The private ones admit the owner alone.
const (
	Perm            = 0o755
	FilePerm        = 0o644
	PrivatePerm     = 0o700
	PrivateFilePerm = 0o600
)

// ErrLocked says that another process holds a folder's lock.
var ErrLocked = errors.New("bucket is in use by another process")

// ErrNotPlain says that a name has an entry of the wrong type, such as a link.
var ErrNotPlain = errors.New("not a plain file or folder (symbolic links are refused)")

// Folder is an open directory. Its methods take one name, never a path. os.Root stops a link that
// leads outside; Folder also refuses one that stays inside, such as from accepted/ to quarantine/.
type Folder struct {
	root *os.Root
	// dir is the same directory, for the system calls that os.Root lacks.
	dir *os.File
}

// Open opens the folder that the operator named, which may be reached through links.
func Open(path string) (*Folder, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return fromRoot(root)
}

// OpenChild opens one folder inside the folder at path.
func OpenChild(path, name string) (*Folder, error) {
	parent, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	return parent.Child(name)
}

func fromRoot(root *os.Root) (*Folder, error) {
	dir, err := root.Open(".")
	if err != nil {
		_ = root.Close()
		return nil, err
	}
	return &Folder{root: root, dir: dir}, nil
}

// Close releases the folder's descriptors.
func (f *Folder) Close() {
	_ = f.dir.Close()
	_ = f.root.Close()
}

// Child opens a folder inside f.
func (f *Folder) Child(name string) (*Folder, error) {
	entry, err := f.lstat(name, fs.ModeDir)
	if err != nil {
		return nil, err
	}
	root, err := f.root.OpenRoot(name)
	if err != nil {
		return nil, f.pathError("open", name, err)
	}
	child, err := fromRoot(root)
	if err != nil {
		return nil, f.pathError("open", name, err)
	}
	if opened, err := child.dir.Stat(); err != nil || !os.SameFile(entry, opened) {
		child.Close()
		return nil, f.pathError("open", name, ErrNotPlain)
	}
	return child, nil
}

// OpenFile opens a regular file for reading.
func (f *Folder) OpenFile(name string) (*os.File, error) {
	for {
		entry, err := f.lstat(name, 0)
		if err != nil {
			return nil, err
		}
		// Without O_NONBLOCK, opening a FIFO that has just taken the name would never return.
		file, err := f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return nil, f.pathError("open", name, err)
		}
		opened, err := file.Stat()
		if err == nil && opened.Mode().IsRegular() && os.SameFile(entry, opened) {
			return file, nil
		}
		_ = file.Close()
		if err != nil {
			return nil, err
		}
		// The name was replaced after the check, as Put does, so check what it is now.
	}
}

// lstat describes an entry, which must be of the given type.
func (f *Folder) lstat(name string, fileType fs.FileMode) (fs.FileInfo, error) {
	entry, err := f.root.Lstat(name)
	if err == nil && entry.Mode().Type() != fileType {
		err = ErrNotPlain
	}
	return entry, f.pathError("open", name, err)
}

// Entries describes the entries with wanted names, in no set order.
// ReadDir in an os.Root would lstat all the others too.
func (f *Folder) Entries(wanted func(name string) bool) (entries []fs.FileInfo, _ error) {
	// A descriptor of its own, since reading moves the position.
	dir, err := f.root.Open(".")
	if err != nil {
		return nil, f.pathError("open", "", err)
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !wanted(name) {
			continue
		}
		entry, err := f.root.Lstat(name)
		if err == nil {
			entries = append(entries, entry)
		} else if !errors.Is(err, fs.ErrNotExist) { // or it has just been removed
			return nil, f.pathError("lstat", name, err)
		}
	}
	return entries, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.root.Name(), name) }

// pathError gives an error the whole path, where os.Root reports only the name. Nil stays nil.
func (f *Folder) pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: f.path(name), Err: err}
}

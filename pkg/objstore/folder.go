package objstore

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// Files are written under a name with this prefix, which no key can have, and then moved.
const tempPrefix = ".tmp-"

var errNotPlain = errors.New("not a plain file or folder (symbolic links are refused)")

func tempName() string { return tempPrefix + rand.Text() }

// openChild opens one folder inside the root at path.
func openChild(path, name string) (*folder, error) {
	root, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	defer root.close()
	return root.child(name)
}

// removeChild deletes one folder inside the root at path. Links in it are deleted, not followed.
func removeChild(path, name string) error {
	root, err := os.OpenRoot(path)
	if err != nil {
		return ignoreMissing(err)
	}
	defer root.Close()
	return root.RemoveAll(name)
}

// ensureChild opens a folder inside f, making it durably if it is absent.
func (f *folder) ensureChild(name string, perm fs.FileMode) (*folder, error) {
	sub, err := f.child(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return sub, err
	}
	if err := f.mkdir(name, perm); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := f.sync(); err != nil {
		return nil, err
	}
	return f.child(name)
}

// write makes a new file from r. After an error the file is gone.
func (f *folder) write(name string, r io.Reader, perm fs.FileMode, flush bool) error {
	file, err := f.create(name, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, r)
	if err == nil && flush {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = f.remove(name)
	}
	return err
}

// put writes r in f and moves it over a name in to, durably.
func (f *folder) put(r io.Reader, perm fs.FileMode, to *folder, name string) error {
	temp := tempName()
	if err := f.write(temp, r, perm, true); err != nil {
		return err
	}
	if err := f.replace(temp, to, name); err != nil {
		_ = f.remove(temp)
		return err
	}
	return to.sync()
}

// sweep deletes what killed writers left at least age ago. What it cannot delete harms nothing.
func (f *folder) sweep(age time.Duration) {
	entries, _ := f.entries()
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), tempPrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && (age == 0 || time.Since(info.ModTime()) >= age) {
			_ = f.remove(e.Name())
		}
	}
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func missingAsNotFound(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	return err
}

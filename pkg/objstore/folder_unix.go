//go:build unix

package objstore

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// folder is an open directory. Its methods take one name, never a path, and follow no
// symbolic link, so neither a planted link nor a swapped directory can lead outside it.
type folder struct {
	file *os.File
	fd   int
}

// openRoot opens the folder that the operator named, which may be reached through links.
func openRoot(path string) (*folder, error) {
	return asFolder(openAt(unix.AT_FDCWD, path, path, unix.O_RDONLY|unix.O_DIRECTORY, 0))
}

func asFolder(file *os.File, err error) (*folder, error) {
	if err != nil {
		return nil, err
	}
	return &folder{file: file, fd: int(file.Fd())}, nil
}

func openAt(dir int, name, shownAs string, flags int, perm fs.FileMode) (*os.File, error) {
	for {
		fd, err := unix.Openat(dir, name, flags|unix.O_CLOEXEC, uint32(perm))
		if err == nil {
			return os.NewFile(uintptr(fd), shownAs), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: shownAs, Err: err}
		}
	}
}

func (f *folder) path(name string) string { return f.file.Name() + "/" + name }

func (f *folder) failure(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: f.path(name), Err: err}
}

func (f *folder) close() { _ = f.file.Close() }

func (f *folder) sync() error { return f.file.Sync() }

func (f *folder) child(name string) (*folder, error) {
	sub, err := asFolder(openAt(f.fd, name, f.path(name), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0))
	if errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return nil, f.failure("open", name, errNotPlain)
	}
	return sub, err
}

func (f *folder) mkdir(name string, perm fs.FileMode) error {
	return f.failure("mkdir", name, unix.Mkdirat(f.fd, name, uint32(perm)))
}

func (f *folder) create(name string, perm fs.FileMode) (*os.File, error) {
	return openAt(f.fd, name, f.path(name), unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_NOFOLLOW, perm)
}

func (f *folder) open(name string) (*os.File, error) {
	// Without O_NONBLOCK, opening a planted FIFO would never return.
	file, err := openAt(f.fd, name, f.path(name), unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if errors.Is(err, unix.ELOOP) {
		return nil, f.failure("open", name, errNotPlain)
	}
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, f.failure("open", name, errNotPlain)
	}
	return file, nil
}

func (f *folder) entries() ([]fs.DirEntry, error) {
	// A descriptor of its own, since reading moves the position.
	dir, err := openAt(f.fd, ".", f.file.Name(), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func (f *folder) remove(name string) error {
	return f.failure("remove", name, unix.Unlinkat(f.fd, name, 0))
}

// replace moves a file over whatever has its new name.
func (f *folder) replace(name string, to *folder, newName string) error {
	return f.failure("rename", name, unix.Renameat(f.fd, name, to.fd, newName))
}

// relink moves a file unless its new name is taken, by way of a hard link.
func (f *folder) relink(name string, to *folder, newName string) error {
	if err := unix.Linkat(f.fd, name, to.fd, newName, 0); err != nil {
		return f.failure("link", name, err)
	}
	return f.remove(name)
}

// lock holds until unlock, or the end of the process.
func (f *folder) lock() error {
	err := unix.Flock(f.fd, unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrLocked
	}
	return f.failure("lock", "", err)
}

// unlock does not leave the job to close: a child process that is just starting shares the descriptor.
func (f *folder) unlock() { _ = unix.Flock(f.fd, unix.LOCK_UN) }

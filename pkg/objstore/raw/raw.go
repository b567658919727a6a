// Package raw keeps fetched pages in a private folder, for audits. It links no S3 client.
package raw

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"baleen/pkg/objstore/internal/folder"
	"baleen/pkg/objstore/internal/names"
)

const (
	folderName = "private-audit"

	rawSuffix          = ".raw"
	securityTextSuffix = ".sectext"
)

// ErrNotFound and ErrInvalidName are the same errors as objstore's.
var (
	ErrNotFound    = names.ErrNotFound
	ErrInvalidName = names.ErrInvalid
)

// Store keeps pages as they were fetched and scanned, blocked ones included, apart from all
// that agents read. Only the owner can open its folders and files.
type Store struct{ dir string }

// Open checks that dir is named private-audit and lies apart from runsDir, the directory
// store's folder if there is one. Neither need exist, and nothing is created before Save.
func Open(dir, runsDir string) (*Store, error) {
	resolved, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	if filepath.Base(dir) != folderName || filepath.Base(resolved) != folderName {
		return nil, fmt.Errorf("the folder for raw pages must be named %s: %s", folderName, resolved)
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", resolved)
	}
	if runsDir != "" {
		runs, err := resolve(runsDir)
		if err != nil {
			return nil, err
		}
		if contains(runs, resolved) || contains(resolved, runs) {
			return nil, fmt.Errorf("the folder for raw pages (%s) must lie apart from the runs (%s)", resolved, runs)
		}
	}
	return &Store{dir: resolved}, nil
}

// resolve makes a path absolute and follows the symbolic links in the part of it that exists.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a symbolic link to nothing", path)
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// contains compares folders as well as names, for file systems that ignore case.
func contains(outer, inner string) bool {
	outerInfo, outerErr := os.Stat(outer)
	for ; inner != outer; inner = filepath.Dir(inner) {
		if info, err := os.Stat(inner); err == nil && outerErr == nil && os.SameFile(info, outerInfo) {
			return true
		}
		if filepath.Dir(inner) == inner {
			return false
		}
	}
	return true
}

func checkName(run, id string) error {
	if !names.IsKeyPart(id) {
		return fmt.Errorf("%w: not a page id", ErrInvalidName)
	}
	return names.CheckRun(run)
}

// Save keeps a page's bytes and its security text, in place of any that were saved before.
func (r *Store) Save(run, id string, raw, securityText []byte) error {
	if err := checkName(run, id); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.dir), folder.Perm); err != nil {
		return err
	}
	parent, err := folder.Open(filepath.Dir(r.dir))
	if err != nil {
		return err
	}
	defer parent.Close()
	root, err := parent.EnsureChild(folderName, folder.PrivatePerm)
	if err != nil {
		return err
	}
	defer root.Close()
	f, err := root.EnsureChild(run, folder.PrivatePerm)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Put(bytes.NewReader(securityText), folder.PrivateFilePerm, f, id+securityTextSuffix); err != nil {
		return err
	}
	return f.Put(bytes.NewReader(raw), folder.PrivateFilePerm, f, id+rawSuffix)
}

// Read returns what Save kept, or ErrNotFound.
func (r *Store) Read(run, id string) (raw, securityText []byte, err error) {
	if err := checkName(run, id); err != nil {
		return nil, nil, err
	}
	f, err := folder.OpenChild(r.dir, run)
	if err != nil {
		return nil, nil, names.MissingAsNotFound(err)
	}
	defer f.Close()
	if raw, err = readFile(f, id+rawSuffix); err != nil {
		return nil, nil, err
	}
	if securityText, err = readFile(f, id+securityTextSuffix); err != nil {
		return nil, nil, err
	}
	return raw, securityText, nil
}

func readFile(f *folder.Folder, name string) ([]byte, error) {
	file, err := f.OpenFile(name)
	if err != nil {
		return nil, names.MissingAsNotFound(err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

// RemoveRun deletes all that was kept of a run. An absent run is no error.
func (r *Store) RemoveRun(run string) error {
	if err := names.CheckRun(run); err != nil {
		return err
	}
	return folder.RemoveChild(r.dir, run)
}

// Runs returns the names of the runs of which something is kept.
func (r *Store) Runs() ([]string, error) {
	entries, err := os.ReadDir(r.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var runs []string
	for _, entry := range entries {
		if entry.IsDir() && names.CheckRun(entry.Name()) == nil {
			runs = append(runs, entry.Name())
		}
	}
	return runs, err
}

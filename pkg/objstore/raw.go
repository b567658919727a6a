package objstore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	rawFolderName = "private-audit"

	rawSuffix          = ".raw"
	securityTextSuffix = ".sectext"
)

// Raw keeps pages as they were fetched and scanned, blocked ones included, apart from all
// that agents read. Only the owner can open its folders and files.
type Raw struct{ dir string }

// OpenRaw checks that dir is named private-audit and lies apart from runsDir, the directory
// store's folder if there is one. Neither need exist, and nothing is created before Save.
func OpenRaw(dir, runsDir string) (*Raw, error) {
	resolved, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	if filepath.Base(dir) != rawFolderName || filepath.Base(resolved) != rawFolderName {
		return nil, fmt.Errorf("the folder for raw pages must be named %s: %s", rawFolderName, resolved)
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
	return &Raw{dir: resolved}, nil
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

func checkRawName(run, id string) error {
	if !isKeyPart(id) {
		return fmt.Errorf("%w: not a page id", ErrInvalidName)
	}
	return checkRun(run)
}

// Save keeps a page's bytes and its security text, in place of any that were saved before.
func (r *Raw) Save(run, id string, raw, securityText []byte) error {
	if err := checkRawName(run, id); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.dir), folderPerm); err != nil {
		return err
	}
	parent, err := openRoot(filepath.Dir(r.dir))
	if err != nil {
		return err
	}
	defer parent.close()
	root, err := parent.ensureChild(rawFolderName, privateFolderPerm)
	if err != nil {
		return err
	}
	defer root.close()
	f, err := root.ensureChild(run, privateFolderPerm)
	if err != nil {
		return err
	}
	defer f.close()
	if err := f.put(bytes.NewReader(securityText), privateFilePerm, f, id+securityTextSuffix); err != nil {
		return err
	}
	return f.put(bytes.NewReader(raw), privateFilePerm, f, id+rawSuffix)
}

// Read returns what Save kept, or ErrNotFound.
func (r *Raw) Read(run, id string) (raw, securityText []byte, err error) {
	if err := checkRawName(run, id); err != nil {
		return nil, nil, err
	}
	f, err := openChild(r.dir, run)
	if err != nil {
		return nil, nil, missingAsNotFound(err)
	}
	defer f.close()
	if raw, err = readFile(f, id+rawSuffix); err != nil {
		return nil, nil, err
	}
	if securityText, err = readFile(f, id+securityTextSuffix); err != nil {
		return nil, nil, err
	}
	return raw, securityText, nil
}

func readFile(f *folder, name string) ([]byte, error) {
	file, err := f.open(name)
	if err != nil {
		return nil, missingAsNotFound(err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

// RemoveRun deletes all that was kept of a run. An absent run is no error.
func (r *Raw) RemoveRun(run string) error {
	if err := checkRun(run); err != nil {
		return err
	}
	return removeChild(r.dir, run)
}

// Package names checks the names of tenants, runs and objects, which become paths and S3 names.
package names

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// The errors that objstore and raw both export.
var (
	ErrInvalid  = errors.New("invalid name")
	ErrNotFound = errors.New("no such bucket or key")
)

const (
	// MaxPrefix is what a tenant, a run and two hyphens leave of the 63 characters of an S3 bucket's name.
	MaxPrefix = 16
	maxTenant = 20
	maxRun    = 25

	maxCollection = 40

	maxKeyPart = 255 // what file systems allow a name
	maxKey     = 960 // S3's 1,024, less a tenant and a run
)

// CheckTenant gives ErrInvalid for what is not a tenant's name.
func CheckTenant(tenant string) error {
	if !IsLabel(tenant, maxTenant) {
		return fmt.Errorf("%w: a tenant is 1 to %d of a-z, 0-9 and -", ErrInvalid, maxTenant)
	}
	return nil
}

// CheckRun gives ErrInvalid for what is not a run's id.
func CheckRun(run string) error {
	if !IsLabel(run, maxRun) || run[0] == '-' || run[len(run)-1] == '-' {
		return fmt.Errorf("%w: a run id looks like 20270102-173547-a1b2c3d4", ErrInvalid)
	}
	return nil
}

// CheckCollection gives ErrInvalid for what is not a collection's name.
func CheckCollection(name string) error {
	if !IsLabel(name, maxCollection) {
		return fmt.Errorf("%w: a collection's name is 1 to %d of a-z, 0-9 and -", ErrInvalid, maxCollection)
	}
	return nil
}

// CheckKeys gives ErrInvalid for a bad key. It does not quote the key, since part of a key comes from a URL.
func CheckKeys(keys ...string) error {
	for _, key := range keys {
		for part := range strings.SplitSeq(key, "/") {
			if len(key) > maxKey || !IsKeyPart(part) {
				return fmt.Errorf("%w: not an object key", ErrInvalid)
			}
		}
	}
	return nil
}

// IsLabel reports whether s is 1 to limit of a-z, 0-9 and "-".
func IsLabel(s string, limit int) bool {
	return s != "" && len(s) <= limit && !strings.ContainsFunc(s, func(r rune) bool { return !isLabelChar(r) })
}

func isLabelChar(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' }

// IsKeyPart refuses a leading dot, which rules out ".." and keeps such names for the store's own files.
func IsKeyPart(s string) bool {
	return s != "" && len(s) <= maxKeyPart && s[0] != '.' && !strings.ContainsFunc(s, func(r rune) bool {
		return !isLabelChar(r) && (r < 'A' || r > 'Z') && r != '.' && r != '_'
	})
}

// MissingAsNotFound turns the file system's error for a missing name into ErrNotFound.
func MissingAsNotFound(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	return err
}

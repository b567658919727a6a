package login

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Lasting returns the source of the key for secrets that must outlive the process: callers' webhooks, and the logins
// of collections. A key that a local command made up would lose them, so the user's own stands in for it.
func Lasting(key string, madeUp bool) func() (Key, error) {
	if madeUp {
		return userKey
	}
	return func() (Key, error) {
		if key == "" {
			return "", errors.New("BALEEN_SEAL_KEY is not set")
		}
		return Key(key), nil
	}
}

// userKey reads the key in the user's configuration folder, which lies apart from the store, or creates it.
func userKey() (Key, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("finding a folder for the seal key: %w", err)
	}
	path := filepath.Join(dir, "baleen", "seal-key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createKey(path); err != nil {
			return "", fmt.Errorf("creating the seal key: %w", err)
		}
		key, err = os.ReadFile(path)
	}
	if err != nil {
		return "", fmt.Errorf("reading the seal key: %w", err)
	}
	return Key(key), nil
}

// createKey links a complete file into place, so that of two who race both get the same key.
func createKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-key")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(rand.Text() + rand.Text())
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

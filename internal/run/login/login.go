// Package login keeps a run's login headers secret on their way from the API to a worker.
package login

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Errors of a missing or wrong key.
var (
	ErrNoKey    = errors.New("headers need BALEEN_SEAL_KEY, the same on the frontier and the workers")
	ErrWrongKey = errors.New("the headers were sealed under another key")
)

// Login is a set of headers, and the one origin that may see them.
type Login struct {
	Origin string      `json:"origin"`
	Header http.Header `json:"header"`
}

// Key is the secret that frontiers and workers share. The empty key seals nothing.
type Key string

func (k Key) cipher() (cipher.AEAD, error) {
	if k == "" {
		return nil, ErrNoKey
	}
	sum := sha256.Sum256([]byte(k))
	block, err := aes.NewCipher(sum[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal encrypts a login.
func (k Key) Seal(login Login) ([]byte, error) { return k.SealJSON(login) }

// Open decrypts a login.
func (k Key) Open(sealed []byte) (login Login, err error) {
	err = k.OpenJSON(sealed, &login)
	return login, err
}

// SealJSON encrypts any value as JSON.
func (k Key) SealJSON(value any) ([]byte, error) {
	aead, err := k.cipher()
	if err != nil {
		return nil, err
	}
	plain, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encoding a value to seal: %w", err)
	}
	return aead.Seal(nil, nil, plain, nil), nil
}

// OpenJSON decrypts what SealJSON returned.
func (k Key) OpenJSON(sealed []byte, into any) error {
	aead, err := k.cipher()
	if err != nil {
		return err
	}
	plain, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return ErrWrongKey
	}
	return json.Unmarshal(plain, into)
}

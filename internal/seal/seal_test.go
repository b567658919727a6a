package seal_test

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"baleen/internal/seal"
)

const key = seal.Key("a key that frontiers and workers share")

func sealed(t *testing.T) (seal.Login, []byte) {
	login := seal.Login{Origin: "https://wiki.example", Header: http.Header{"Cookie": {"session=plankton", "theme=dark"}}}
	data, err := key.Seal(login)
	if err != nil {
		t.Fatal(err)
	}
	return login, data
}

func TestALoginOpensOnlyUnderItsKey(t *testing.T) {
	login, data := sealed(t)
	if got, err := key.Open(data); err != nil || !reflect.DeepEqual(got, login) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := (key + "!").Open(data); !errors.Is(err, seal.ErrWrongKey) {
		t.Errorf("another key gave %v", err)
	}
}

func TestASealShowsNothingAndNeverRepeats(t *testing.T) {
	_, first := sealed(t)
	_, second := sealed(t)
	if bytes.Contains(first, []byte("plankton")) || bytes.Contains(first, []byte("wiki")) || bytes.Equal(first, second) {
		t.Errorf("%q, then %q", first, second)
	}
}

func TestAnyChangeBreaksASeal(t *testing.T) {
	_, data := sealed(t)
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for _, changed := range [][]byte{flipped, data[:i]} {
			if _, err := key.Open(changed); err == nil {
				t.Fatalf("a change at byte %d went unnoticed", i)
			}
		}
	}
}

func TestTheEmptyKeySealsAndOpensNothing(t *testing.T) {
	login, data := sealed(t)
	_, sealErr := seal.Key("").Seal(login)
	_, openErr := seal.Key("").Open(data)
	if !errors.Is(sealErr, seal.ErrNoKey) || !errors.Is(openErr, seal.ErrNoKey) {
		t.Errorf("got %v and %v", sealErr, openErr)
	}
}

package login_test

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"baleen/internal/run/login"
)

const key = login.Key("a key that frontiers and workers share")

func sealed(t *testing.T) (login.Login, []byte) {
	want := login.Login{Origin: "https://wiki.example", Header: http.Header{"Cookie": {"session=plankton", "theme=dark"}}}
	data, err := key.Seal(want)
	if err != nil {
		t.Fatal(err)
	}
	return want, data
}

func TestALoginOpensOnlyUnderItsKey(t *testing.T) {
	want, data := sealed(t)
	if got, err := key.Open(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := (key + "!").Open(data); !errors.Is(err, login.ErrWrongKey) {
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
	want, data := sealed(t)
	_, sealErr := login.Key("").Seal(want)
	_, openErr := login.Key("").Open(data)
	if !errors.Is(sealErr, login.ErrNoKey) || !errors.Is(openErr, login.ErrNoKey) {
		t.Errorf("got %v and %v", sealErr, openErr)
	}
}

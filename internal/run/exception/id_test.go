package exception_test

import (
	"testing"

	"baleen/internal/run/exception"
	"baleen/pkg/weburl"
)

func parse(t *testing.T, address string) weburl.URL {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestAHashHoldsForOneHostAndItsWWW(t *testing.T) {
	own := exception.Hash(parse(t, "https://example.com/a"), "text")
	for address, same := range map[string]bool{
		"http://www.example.com/b": true, "https://forum.example.com/a": false,
		"https://example.com:8443/a": false, "https://example.org/a": false,
	} {
		if (exception.Hash(parse(t, address), "text") == own) != same {
			t.Errorf("%s: the same should be %t", address, same)
		}
	}
}

func TestAMistypedIDIsNotValid(t *testing.T) {
	u := parse(t, "https://example.com/")
	id := exception.NewID(u, exception.Hash(u, "text"))
	if !id.Valid() {
		t.Fatalf("%s is not valid", id)
	}
	for i := range len(id) {
		if typo := id[:i] + "0" + id[i+1:]; typo != id && typo.Valid() || id[:i].Valid() {
			t.Errorf("a mistake at %d went unseen", i)
		}
	}
}

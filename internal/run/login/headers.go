package login

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"

	"baleen/pkg/weburl"
)

const maxHeaderBytes = 16 << 10

// reservedHeaders are the fetcher's own to set.
var reservedHeaders = []string{
	"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "Te", "Accept-Encoding", "Range",
	"User-Agent", "If-None-Match", "If-Modified-Since",
}

// New checks a caller's headers, and binds them to the origin that the seeds share. No error quotes a value.
func New(seeds []string, header http.Header) (Login, error) {
	login := Login{Header: http.Header{}}
	size := 0
	for name, values := range header {
		name = http.CanonicalHeaderKey(name)
		if slices.Contains(reservedHeaders, name) {
			return Login{}, fmt.Errorf("the header %s cannot be set", name)
		}
		for _, value := range values {
			size += len(name) + len(value)
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || size > maxHeaderBytes {
				return Login{}, errors.New("a header is malformed, or the headers are over 16 KiB")
			}
			login.Header.Add(name, value)
		}
	}
	for _, address := range seeds {
		u, _ := weburl.Parse(address) // seeds have passed seed.Check
		if login.Origin != "" && login.Origin != u.Origin() {
			return Login{}, errors.New("headers go to one origin, and these URLs have several: start a run for each")
		}
		login.Origin = u.Origin()
	}
	return login, nil
}

package middleware

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"baleen/internal/apierr"
)

// DecodeObject splits a request's body into the members of its JSON object.
func DecodeObject(data []byte) (map[string]json.RawMessage, error) {
	if !utf8.Valid(data) { // the library would replace such bytes, and another URL would be fetched
		return nil, apierr.Errorf(apierr.Invalid, "the body is not JSON in UTF-8: it is in another encoding")
	}
	var members map[string]json.RawMessage
	// Editors on Windows start a file with a byte-order mark.
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &members); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, apierr.Errorf(apierr.Invalid, "the body is not JSON in UTF-8: %v, at byte %d", syntax, syntax.Offset)
		}
		return nil, apierr.Errorf(apierr.Invalid, "the body must be a JSON object")
	}
	return members, nil
}

// QuoteName quotes a name from a request for an error message. A name over the limit is left out, not cut,
// because a part of a credential would not be recognised and scrubbed.
func QuoteName(name string, limit int) string {
	if len(name) > limit {
		return "(a long name)"
	}
	return strconv.Quote(name)
}

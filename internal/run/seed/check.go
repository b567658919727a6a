package seed

import (
	"baleen/internal/run/scope"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
	"baleen/pkg/weburl"
)

// Check completes a typed URL, and refuses one that must not be stored. The worker's guard checks the rest.
func Check(typed string) (string, *reason.Error) {
	address := Typed(typed)
	if secrets.InURL(address) {
		return "", reason.New(reason.SecretInURL, "")
	}
	u, err := weburl.Parse(address)
	switch {
	case err != nil:
		return "", reason.Of(err)
	case len(address) > weburl.MaxLength: // parsing drops tabs and newlines, but a job carries them
		return "", reason.New(reason.InvalidURL, weburl.RuleTooLong)
	case u.HasUserinfo():
		return "", reason.New(reason.InvalidURL, guard.RuleUserinfo)
	case secrets.InURL(u.String()): // parsing drops tabs and newlines, which may have split a key
		return "", reason.New(reason.SecretInURL, "")
	}
	return address, nil
}

// Canonical returns the spelling under which a run knows a typed URL, or "" for what is no URL.
func Canonical(typed string) string {
	u, err := weburl.Parse(Typed(typed))
	if err != nil {
		return ""
	}
	return scope.Canonical(u.String())
}

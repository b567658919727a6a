package run

import (
	"net/http"

	"baleen/pkg/reason"
)

// RuleCopyForbidden marks a page whose last good copy could not be kept, as NATS does not let workers ask for it.
const RuleCopyForbidden = "nats-forbids-copy"

// Staleness is why a page could not be reached, so that its record is about the copy from an earlier run.
type Staleness struct {
	Reason     reason.Code `json:"reason"`
	Rule       string      `json:"rule,omitempty"`
	HTTPStatus int         `json:"httpStatus,omitempty"`
}

// Unreachable says whether the record is of a failure that tells nothing about the page. An answer such as 403 or
// 404 does: the site no longer offers it.
func (r *Record) Unreachable() bool {
	switch r.Reason {
	case reason.DNSFailed, reason.FetchTimeout, reason.FetchFailed, reason.RobotsUnreachable, reason.BotChallenge,
		reason.WorkerLost, reason.InternalError:
		return true
	case reason.NeedsJavaScript:
		return isBrowsersFault(r.Rule)
	case reason.HTTPError:
		// There is no status if the host was given up before the URL's turn.
		return r.HTTPStatus == 0 || r.HTTPStatus >= http.StatusInternalServerError ||
			r.HTTPStatus == http.StatusRequestTimeout || r.HTTPStatus == http.StatusTooManyRequests
	default:
		return false
	}
}

package fetch

import (
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"strings"

	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

// The rules that errors of this package name, besides the guard's.
const (
	RuleConnectTimeout   = "connect-timeout"
	RuleRequestTimeout   = "request-timeout"
	RuleMaxRedirects     = "max-redirects"
	RuleDowngrade        = "https-downgrade"
	RuleMaxBytes         = "max-bytes"
	RuleMaxDocumentBytes = "max-document-bytes"
	RuleMaxHeaderBytes   = "max-header-bytes"
	RuleMediaType        = "media-type"
	RuleEncoding         = "content-encoding"
	RuleCorruptBody      = "corrupt-body"
	RuleTruncatedBody    = "truncated-body"
	RuleCertificate      = "tls-certificate"
	RuleHandshake        = "tls-handshake"
	RuleConnection       = "connection"
)

// Transient reports whether trying again could end differently.
func Transient(err error) bool {
	failure := reason.Of(err)
	if failure == nil {
		return false
	}
	switch failure.Rule {
	case guard.RuleDNSTemporary, guard.RuleConnect, guard.RuleProxyConnect, RuleConnection, RuleTruncatedBody:
		return true
	}
	return failure.Code == reason.FetchTimeout
}

// transportError names a failure of net/http, whose own messages quote the server.
func transportError(err error) error {
	if ours := reason.Of(err); ours != nil {
		return ours
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return reason.New(reason.FetchFailed, RuleCertificate)
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return reason.New(reason.FetchTimeout, RuleConnectTimeout)
	}
	// These have no exported type.
	switch text := err.Error(); {
	case strings.Contains(text, "tls: "):
		return reason.New(reason.FetchFailed, RuleHandshake)
	case strings.Contains(text, "response headers exceeded"), strings.Contains(text, "header list larger"):
		return reason.New(reason.ContentTooLarge, RuleMaxHeaderBytes)
	}
	return reason.New(reason.FetchFailed, RuleConnection)
}

// asRedirectError turns a refusal by the guard into REDIRECT_BLOCKED with the same rule.
func asRedirectError(err error) error {
	refusals := []reason.Code{reason.SSRFBlocked, reason.InvalidURL, reason.UnsupportedScheme}
	if e := reason.Of(err); e != nil && slices.Contains(refusals, e.Code) {
		return reason.New(reason.RedirectBlocked, e.Rule)
	}
	return err
}

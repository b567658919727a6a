package objstore

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
)

// IsOutage says whether err is that of an S3 server which is away or failing, so that waiting may help.
// A refusal of the credentials, the certificate or the settings is not.
func IsOutage(err error) bool {
	if reply, ok := errors.AsType[s3Error](err); ok {
		return reply.status >= http.StatusInternalServerError && reply.status != http.StatusNotImplemented
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return false
	}
	// The client keeps only the type of some errors of the connection.
	_, broken := errors.AsType[*url.Error](err)
	_, unreachable := errors.AsType[*net.OpError](err)
	return broken || unreachable || errors.Is(err, errNoAnswer) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

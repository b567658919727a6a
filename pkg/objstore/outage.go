package objstore

import (
	"errors"
	"io"
	"net"
	"net/http"
)

// IsOutage says whether err is that of an S3 server which is away or failing, so that waiting may help.
// A refusal of the credentials, the certificate or the settings is not.
func IsOutage(err error) bool {
	if reply, ok := errors.AsType[s3Error](err); ok {
		return reply.status >= http.StatusInternalServerError && reply.status != http.StatusNotImplemented
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	return unreachable || errors.Is(err, errNoAnswer) || errors.Is(err, io.EOF)
}

package objstore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/minio/minio-go/v7"
)

var errNoAnswer = errors.New("the S3 server did not answer in time")

const checkRegion = "check the region and the endpoint"

var regionName = regexp.MustCompile(`^[a-z0-9-]{1,32}$`)

// s3Error is a server's refusal, without the server's own words.
type s3Error struct {
	status int
	code   string
	// region is where the server says that the bucket is, if it says so.
	region string
}

func (e s3Error) Error() string {
	text := fmt.Sprintf("the S3 server answered %d", e.status)
	if hint := hintFor(e.code); hint != "" {
		text += " " + e.code + ": " + hint
	}
	if hintFor(e.code) == checkRegion && regionName.MatchString(e.region) {
		text += "; the bucket is in " + e.region
	}
	return text
}

func hintFor(code string) string {
	switch code {
	case "AccessDenied":
		return "check the credentials, and that they may create, read, write, list and delete in the buckets"
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken":
		return "check the credentials"
	case "AuthorizationHeaderMalformed", "PermanentRedirect", "IllegalLocationConstraintException", "InvalidRegion":
		return checkRegion
	case "BucketAlreadyExists":
		return "another account has a bucket of this name, so choose another prefix"
	case "RequestTimeTooSkewed":
		return "check this machine's clock"
	case "NotImplemented":
		return "it lacks a feature that is needed, such as conditional writes"
	case "SlowDown", "TooManyRequests", "ServiceUnavailable":
		return "it is overloaded"
	case "InternalError", "XMinioStorageFull", "QuotaExceeded":
		return "check its logs and its free space"
	}
	return ""
}

// translate turns the client's error for a call under ctx into one of ours.
func translate(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	reply, ok := errors.AsType[minio.ErrorResponse](err)
	switch {
	case !ok:
		return err
	case reply.Code == "NoSuchKey", reply.Code == "NoSuchBucket":
		return ErrNotFound
	case strings.HasSuffix(reply.Code, "TooManyBuckets"):
		return ErrQuota
	}
	return s3Error{status: reply.StatusCode, code: reply.Code, region: reply.Region}
}

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[s3Error](err)
	return ok && e.status == status
}

// conditionFailed reports whether a conditional write found another object than it expected.
func conditionFailed(err error) bool { return hasStatus(err, http.StatusPreconditionFailed) }

// writesCollided reports whether a write came too close to another of its key. Amazon answers 409 to that, and R2 429.
func writesCollided(err error) bool {
	return hasStatus(err, http.StatusConflict) || hasStatus(err, http.StatusTooManyRequests)
}

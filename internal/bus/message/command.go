package message

import (
	"time"

	"baleen/internal/run"
	"baleen/internal/run/collection"
)

// Op is what a Command asks for.
type Op string

// The operations. All are harmless to repeat, but a repeated Open or Review fetches again, and so may a Refresh that
// has no Key.
const (
	Submit Op = "submit"
	Open   Op = "open"
	Status Op = "status"
	Cancel Op = "cancel"
	Resume Op = "resume"
	Review Op = "review"

	Define           Op = "define"
	Refresh          Op = "refresh"
	RemoveCollection Op = "remove-collection"
)

// Command is a request to the leading frontier.
type Command struct {
	Op Op `json:"verb"`
	run.Ref
	Request run.Request `json:"request,omitzero"`
	// Login is a sealed login.Login, and LoginHeaders are the names in it.
	Login        []byte   `json:"login,omitempty"`
	LoginHeaders []string `json:"loginHeaders,omitempty"`
	// Target is for Review.
	Target ReviewTarget `json:"target,omitzero"`
	// Collection is the name of the collection that the command is about.
	Collection string `json:"collection,omitempty"`
	// Settings and the sealed Webhook are for Define.
	Settings collection.Settings `json:"settings,omitzero"`
	Webhook  []byte              `json:"webhook,omitempty"`
	// Key is the hash of a Refresh's idempotency key.
	Key string `json:"key,omitempty"`
	// SiteChanged makes another refresh follow one that is under way.
	SiteChanged bool `json:"siteChanged,omitempty"`
	// Wait is how long Open and Review wait for the page, and Status for the run to end.
	Wait time.Duration `json:"wait,omitempty"`
}

// ErrorCode is why the leader did not carry out a Command.
type ErrorCode string

// The error codes.
const (
	// NotLive says that the leader does not have the run: it has ended, or is another process's.
	NotLive     ErrorCode = "not-live"
	Locked      ErrorCode = "locked"
	NeedsLogin  ErrorCode = "needs-login"
	TooManyRuns ErrorCode = "too-many-runs"
	NoMemory    ErrorCode = "no-memory"
	BucketQuota ErrorCode = "bucket-quota"
	Damaged     ErrorCode = "damaged"
	StoreFailed ErrorCode = "store-failed"

	NoCollection    ErrorCode = "no-collection"
	BadCollection   ErrorCode = "bad-collection"
	Removing        ErrorCode = "removing"
	CollectionLogin ErrorCode = "collection-login"
)

// Reply is the leader's reply to a Command. It is small: pages and requests are read from the store.
type Reply struct {
	Error ErrorCode `json:"problem,omitempty"`
	// Info answers Status. It lacks the request and the sources.
	Info *run.Info `json:"info,omitempty"`
	// Run and Record answer Open, and Run answers Refresh.
	Run    string     `json:"run,omitempty"`
	Record run.Record `json:"record,omitzero"`
	// Review answers Review. If the page could not be had, it is nil and Record says why.
	Review *PageReview `json:"review,omitempty"`
}

package message

import (
	"time"

	"baleen/internal/run"
)

// The subjects of requests. NATS permissions are written against them.
const (
	// ScanSubject takes a security text from a worker to the scan pool, which answers with a ScanReply.
	ScanSubject = "baleen.scan"
	// ResultSubject takes a Result from a worker to the leading frontier.
	ResultSubject = "baleen.result"
	// OrderSubject takes an Order from any frontier to the leading one, which answers with an Answer.
	OrderSubject = "baleen.order"
	// StoppedSubject tells all workers the id of a run whose jobs are no longer wanted.
	StoppedSubject = "baleen.stopped"
)

// Verb is what an Order asks for.
type Verb string

// The verbs. All but Open are harmless to repeat; a repeated Open fetches again.
const (
	Submit Verb = "submit"
	Open   Verb = "open"
	Status Verb = "status"
	Cancel Verb = "cancel"
	Resume Verb = "resume"
)

// Order is a request to the leading frontier.
type Order struct {
	Verb Verb `json:"verb"`
	run.Ref
	Request run.Request `json:"request,omitzero"`
	// Login is a sealed seal.Login, and LoginHeaders are the names in it.
	Login        []byte   `json:"login,omitempty"`
	LoginHeaders []string `json:"loginHeaders,omitempty"`
	// Wait is how long Open waits for the page, and Status for the run to end.
	Wait time.Duration `json:"wait,omitempty"`
}

// Problem is why the leader did not carry out an Order.
type Problem string

// The problems.
const (
	// NotLive says that the leader does not have the run: it has ended, or is another process's.
	NotLive     Problem = "not-live"
	Locked      Problem = "locked"
	NeedsLogin  Problem = "needs-login"
	TooManyRuns Problem = "too-many-runs"
	BucketQuota Problem = "bucket-quota"
	StoreFailed Problem = "store-failed"
)

// Answer is the leader's reply to an Order. It is small: pages and requests are read from the store.
type Answer struct {
	Problem Problem `json:"problem,omitempty"`
	// Info answers Status. It lacks the request and the sources.
	Info *run.Info `json:"info,omitempty"`
	// Run and Record answer Open.
	Run    string     `json:"run,omitempty"`
	Record run.Record `json:"record,omitzero"`
}

package message

// The subjects of requests. NATS permissions are written against them.
const (
	// ScanSubject takes a security text from a worker to the scan pool, which answers with a ScanReply.
	ScanSubject = "baleen.scan"
	// ResultSubject takes a Result from a worker to the leading frontier.
	ResultSubject = "baleen.result"
	// CommandSubject takes a Command from any frontier to the leading one, which answers with a Reply.
	CommandSubject = "baleen.order"
	// StoppedSubject tells all workers the id of a run whose jobs are no longer wanted.
	StoppedSubject = "baleen.stopped"
	// DeletedSubject tells all workers the id of a run that was deleted.
	DeletedSubject = "baleen.deleted"
	// TombstonesSubject takes run ids, separated by spaces, from a worker to the leading frontier, which answers
	// with those that were deleted.
	TombstonesSubject = "baleen.tombstones"
)

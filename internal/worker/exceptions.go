package worker

import (
	"slices"

	"baleen/internal/run/exception"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// exceptions are a job's exceptions, for text from one host.
type exceptions struct {
	servedFrom weburl.URL
	byHash     map[string]exception.ID
	// used lists those that have excused a passage, in order.
	used []exception.ID
}

func (j *jobRun) exceptionsAt(servedFrom weburl.URL) *exceptions {
	e := &exceptions{servedFrom: servedFrom, byHash: map[string]exception.ID{}}
	for _, id := range j.job.Exceptions {
		for _, hash := range id.Hashes() {
			e.byHash[hash] = id
		}
	}
	return e
}

func (e *exceptions) excuse(passage string) bool {
	id, found := e.byHash[exception.Hash(e.servedFrom, passage)]
	if at, noted := slices.BinarySearch(e.used, id); found && !noted {
		e.used = slices.Insert(e.used, at, id)
	}
	return found
}

// scannerWith returns the job's scanner, less the findings on excused passages.
func (j *jobRun) scannerWith(e *exceptions) verdict.Scanner {
	if len(e.byHash) == 0 {
		return j.scanner
	}
	return verdict.Excusing{Scanner: j.scanner, Policy: j.job.Policy, Excused: e.excuse}
}

package schedule

import (
	"strings"
	"time"

	"baleen/internal/bus/message"
)

// A PDF or an Office file can take minutes to download and to read. This file keeps that from its host's pages.

// looksLikeDocument guesses by the URL.
func (t *task) looksLikeDocument() bool {
	switch strings.ToLower(t.rest[max(len(t.rest)-len(".pdf"), 0):]) {
	case ".pdf", "docx", "pptx", "xlsx":
		return true
	}
	return false
}

// hasRoomForDocument leaves one of a host's slots to pages. It also bounds the jobs that wait for a converter.
func (s *Scheduler) hasRoomForDocument(h *host) bool {
	return h.name == copiesHost || h.documents < max(s.cfg.HostConcurrency-1, 1)
}

func (a *attempt) countAsDocument() {
	if !a.isDocument {
		a.isDocument = true
		a.host.documents++
	}
}

// Converting takes a worker's notice that a job has downloaded its document, and frees the job's slot at the host.
// Past a bound it stays taken, or a site of documents under plain URLs would fill the workers. Repeats are harmless.
func (s *Scheduler) Converting(notice *message.Result, now time.Time) {
	a := s.out[notice.Token]
	if a == nil || a.isConverting {
		return
	}
	s.now = now
	a.countAsDocument()
	if a.host.converting >= s.cfg.HostConcurrency {
		return
	}
	a.isConverting = true
	a.host.out--
	a.host.converting++
	s.pace(a.host, a.task, notice)
	s.markReady(a.host)
}

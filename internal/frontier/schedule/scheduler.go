// Package schedule is the frontier's core: a state machine with no I/O and no clock of its own.
// Submissions, results and ticks go in; jobs and journal batches come out. It is not safe for concurrent use.
//
// A task is an admitted URL that has no record yet: a page, or a source of URLs such as a sitemap. A job is one
// attempt at a task. It is "out" from when it is issued until its result arrives.
package schedule

import (
	"strconv"
	"time"

	"baleen/internal/bus/message"
)

// Config is the pacing of the whole fleet.
type Config struct {
	// Term makes this scheduler's job tokens differ from those of any other.
	Term            string
	HostConcurrency int
	// HostRPS is 0 for no limit.
	HostRPS float64
	// RetryDelay is the wait before a second attempt. It doubles from there.
	RetryDelay time.Duration
	// URLMemory bounds the bytes that the URLs of all crawls take. 0 is no limit.
	URLMemory int64
}

// Scheduler holds the hosts, which all runs share, and the jobs that are out.
type Scheduler struct {
	cfg      Config
	now      time.Time
	hosts    map[string]*host
	out      map[string]*attempt
	issued   uint64
	suspects suspects

	workers  slotReports
	browsers browsers
	tenants  map[string]*tenant
	crawls   []*Run
	// These are sums over the two above.
	crawlingTenants, crawlJobsOut int
	memory                        int64
	// turn is the queue that may start a job although slots are short.
	turn *runQueue

	timers minHeap[timer]
	// readyHosts and readyRuns have changed since the last Tick, which looks at no others.
	readyHosts []*host
	readyRuns  []*Run
}

// attempt is a job that is out.
type attempt struct {
	task *task
	host *host
	job  *message.Job
	at   time.Time
	// isDocument and isConverting say that its host counts it so.
	isDocument, isConverting bool
}

type timer struct {
	at   time.Time
	fire func()
}

// New returns a scheduler with no runs.
func New(cfg Config) *Scheduler {
	return &Scheduler{
		cfg: cfg, hosts: map[string]*host{}, out: map[string]*attempt{},
		workers:  slotReports{byWorker: map[string]workerReport{}},
		browsers: browsers{slots: slotReports{byWorker: map[string]workerReport{}}},
		tenants:  map[string]*tenant{}, suspects: suspects{window: 1},
		timers: minHeap[timer]{less: func(a, b timer) bool { return a.at.Before(b.at) }},
	}
}

// Tick returns the jobs that may start now. Call it after every other change, and at NextTick.
func (s *Scheduler) Tick(now time.Time) (jobs []*message.Job) {
	s.now = now
	for len(s.timers.items) > 0 && !s.timers.items[0].at.After(now) {
		s.timers.pop().fire()
	}
	for {
		s.requeueSuspects()
		switch {
		case len(s.readyHosts) > 0:
			h := shift(&s.readyHosts)
			h.ready = false
			jobs = s.startJobs(h, jobs)
		case len(s.readyRuns) > 0:
			r := shift(&s.readyRuns)
			r.ready = false
			r.stopIfDone()
		default:
			s.turn = nil
			r := s.nextCrawl()
			if r == nil {
				return jobs
			}
			s.giveTurn(r)
		}
	}
}

// NextTick returns when time alone will next change something, or the zero time.
func (s *Scheduler) NextTick() time.Time {
	if len(s.timers.items) == 0 {
		return time.Time{}
	}
	return s.timers.items[0].at
}

// Out returns the jobs that were issued before a time and have no result yet.
func (s *Scheduler) Out(before time.Time) (jobs []*message.Job) {
	for _, a := range s.out {
		if a.at.Before(before) {
			jobs = append(jobs, a.job)
		}
	}
	return jobs
}

// Job returns the job that is out under a token, or nil.
func (s *Scheduler) Job(token string) *message.Job {
	if a := s.out[token]; a != nil {
		return a.job
	}
	return nil
}

// Result takes a worker's answer. One for a job that is not out is dropped, so repeats are harmless.
func (s *Scheduler) Result(res *message.Result, now time.Time) {
	a := s.out[res.Token]
	if a == nil {
		return
	}
	s.now = now
	s.release(a)
	s.pace(a.host, a.task, res)
	s.countSubrequests(res.Subrequests, a.job.Interval)
	t, r := a.task, a.task.seed.run
	r.noteRendered(t, res)
	if t.losses >= suspectLosses && !res.Lost {
		s.suspects.window++
	}
	switch {
	case !t.wanted():
	case res.Lost:
		s.handleLoss(t, res)
	case res.WantsBrowser && !a.job.Render:
		r.toRender[t.id] = true
		s.enqueue(t)
	case mayRetry(t, res):
		s.after(s.backOff(int(t.failures)), func() { s.enqueue(t) })
		t.failures++
	case res.Record.LacksContent() && a.job.Alternate == "" && r.alternates[t.id] != "":
		s.enqueue(t) // llms.txt named its Markdown while the job was out
	default:
		r.applyResult(t, res)
	}
}

// countSubrequests takes the turns that a page's subresources have used from their hosts' next jobs.
func (s *Scheduler) countSubrequests(byHost map[string]int, interval time.Duration) {
	const most = 1000 // so that a worker's word cannot stop a host for long
	for name, count := range byHost {
		if h := s.hosts[name]; h != nil {
			h.pause(s.now)
			h.pause(h.notBefore.Add(time.Duration(min(count, most)) * interval))
		}
	}
}

// Redo takes back a job whose result the frontier could not use, and issues it again without counting an attempt.
func (s *Scheduler) Redo(token string, now time.Time) {
	if a := s.out[token]; a != nil {
		s.now = now
		s.release(a)
		s.enqueue(a.task)
	}
}

func (s *Scheduler) issue(t *task, h *host) *message.Job {
	s.issued++
	job := t.job()
	job.Token = s.cfg.Term + "." + strconv.FormatUint(s.issued, 36)
	job.Sampling = t.seed.run.request.Sample > 0
	a := &attempt{task: t, host: h, job: job, at: s.now}
	s.out[job.Token] = a
	h.out++
	if t.looksLikeDocument() {
		a.countAsDocument()
	}
	if s.cfg.HostRPS > 0 {
		job.Interval = time.Duration(float64(time.Second) / s.cfg.HostRPS)
		h.pause(s.now.Add(job.Interval))
	}
	s.delayQueue(t.seed.run, h)
	if t.isPage() {
		t.seed.run.sampled++
	}
	t.seed.run.lastIssued = s.issued
	t.seed.run.countOut(t, 1)
	s.countRender(a, 1)
	return job
}

// release frees the place that a job held at its host and in its run.
func (s *Scheduler) release(a *attempt) {
	delete(s.out, a.job.Token)
	if a.isConverting {
		a.host.converting--
	} else {
		a.host.out--
	}
	if a.isDocument {
		a.host.documents--
	}
	if a.host.crawlDelay > 0 {
		a.host.pause(s.now.Add(a.host.crawlDelay))
	}
	s.countRender(a, -1)
	s.markReady(a.host)
	a.task.seed.run.countOut(a.task, -1)
}

// cancelJobs takes back the jobs that are out for some tasks.
func (s *Scheduler) cancelJobs(matches func(*task) bool) {
	for _, a := range s.out {
		if matches(a.task) {
			s.release(a)
		}
	}
}

func (s *Scheduler) after(at time.Time, fire func()) { s.timers.push(timer{at, fire}) }

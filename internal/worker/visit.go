package worker

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/scope"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// maxCrawlDelay is the longest Crawl-delay that is waited out. A site that asks for more is left alone.
const maxCrawlDelay = 5 * time.Minute

// visit is one job being done.
type visit struct {
	*Worker
	job *message.Job
	// url is the job's URL, parsed.
	url          weburl.URL
	login        login.Login
	loginSecrets []string
	// asked holds the hosts to which this job has sent a request.
	asked      []string
	crawlDelay *time.Duration
	// owedElsewhere is the Crawl-delay of the last request's host, if that is not the job's.
	owedElsewhere time.Duration
	// intranet says that the robots.txt of the job's origin was read inside an opened range.
	intranet bool
	share    share
	doc      *extract.Document
}

func (v *visit) do(ctx context.Context) (res *message.Result) {
	err := v.guard.AddOwnServices(v.job.OwnServices)
	if err == nil {
		v.url, err = v.guard.Check(v.job.URL, v.reach())
	}
	if err != nil {
		return failure(err, nil)
	}
	if v.job.Login != nil {
		if v.login, err = v.cfg.SealKey.Open(v.job.Login); err != nil {
			v.log.Error("cannot open a job's headers: BALEEN_SEAL_KEY must be the frontier's")
			return failure(reason.New(reason.FetchFailed, "seal-key"), nil)
		}
		v.loginSecrets = secretsOf(v.login)
	}
	if v.job.Source == "" {
		res = v.page(ctx)
	} else {
		res = v.source(ctx)
	}
	if res.CrawlDelay = v.crawlDelay; res.Record.HTTPStatus == 0 {
		res.Intranet = v.intranet
	}
	// The frontier paces only the job's own host, and would send the other one its next job at once.
	if v.owedElsewhere > 0 && !v.job.Open {
		_ = retry.Sleep(ctx, v.owedElsewhere)
	}
	return res
}

func (v *visit) isSeed() bool { return v.job.Via == run.ViaSeed }

func (v *visit) reach() guard.Reach {
	if v.isSeed() || v.job.Intranet {
		return guard.Intranet
	}
	return guard.Public
}

func (v *visit) request(address string) fetch.Request {
	return fetch.Request{
		URL: address, Reach: v.reach(), Seed: v.isSeed(), Header: http.Header{},
		Origin: v.login.Origin, OriginHeader: v.login.Header, BeforeHop: v.beforeHop, Reserve: v.reserveBody,
	}
}

// beforeHop holds every request, redirects too, to the run's scope and the site's robots.txt.
func (v *visit) beforeHop(ctx context.Context, u weburl.URL, hop int, reach guard.Reach) error {
	if err := v.checkScope(u); err != nil {
		return err
	}
	rules, fetched, err := v.rulesFor(ctx, u, reach)
	if cause := reason.Of(err); hop > 0 && cause != nil && run.OutcomeOf(cause.Code) == run.Blocked {
		return reason.New(reason.RedirectBlocked, cause.Rule)
	} else if err != nil {
		return err
	}
	switch {
	case !rules.Allows(u.RequestURI()):
		return reason.New(reason.RobotsDisallowed, "")
	case rules.CrawlDelay > maxCrawlDelay:
		return reason.New(reason.RobotsDisallowed, "crawl-delay-too-long")
	}
	// The frontier spaces the jobs of a host. Requests within one job are spaced here.
	host := scope.PacedHost(u)
	again := slices.Contains(v.asked, host) || fetched && !v.job.Open
	v.asked, v.owedElsewhere = append(v.asked, host), 0
	if host != scope.PacedHost(v.url) {
		v.owedElsewhere = rules.CrawlDelay
	}
	if again && rules.CrawlDelay > 0 {
		return retry.Sleep(ctx, rules.CrawlDelay)
	}
	return nil
}

func (v *visit) checkScope(u weburl.URL) error {
	// The frontier has judged the job's own addresses. A sitemap may live on any host.
	if v.job.Open || v.job.Source != "" || u.WithoutFragment() == v.url.WithoutFragment() || u.String() == v.job.Alternate {
		return nil
	}
	if v.isSeed() && scope.SameSite(v.url, u) {
		return nil
	}
	if !slices.ContainsFunc(v.job.Areas, func(area scope.Area) bool { return area.Contains(u) }) {
		return reason.New(reason.OutOfScope, "")
	}
	if filter, err := scope.NewFilter(v.job.Include, v.job.Exclude); err != nil || !filter.Allows(u) {
		return reason.New(reason.Filtered, "")
	}
	return nil
}

// failure is the result of a fetch that gave no page. Only codes and numbers get into it.
func failure(err error, last *fetch.Response) *message.Result {
	cause := reason.Of(err)
	if cause == nil {
		cause = reason.New(reason.FetchFailed, "")
	}
	res := &message.Result{Record: run.Refusal(cause), Transient: fetch.Transient(err)}
	if later, ok := errors.AsType[*tryLater](err); ok {
		res.Transient, res.RetryAfter = true, later.after
	}
	if last != nil {
		describe(res, last)
	}
	return res
}

func describe(res *message.Result, response *fetch.Response) {
	res.Record.HTTPStatus, res.Record.ContentType = response.Status, response.MediaType
	res.Record.RetrievedAt = time.Now().UTC().Truncate(time.Second)
	res.Intranet = response.Reach == guard.Intranet
}

// tryLater is a failure that the site itself calls passing.
type tryLater struct {
	cause *reason.Error
	after time.Duration
}

func (e *tryLater) Error() string { return e.cause.Error() }
func (e *tryLater) Unwrap() error { return e.cause }

// statusError returns the failure that a response's status stands for, or nil.
func statusError(response *fetch.Response, code reason.Code) error {
	switch status := response.Status; {
	case status/100 == 2:
		return nil
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status/100 == 5:
		return &tryLater{reason.New(code, ""), response.RetryAfter}
	default:
		return reason.New(code, "")
	}
}

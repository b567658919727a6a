package worker

import (
	"context"
	"net/http"
	"slices"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/scope"
	"baleen/internal/worker/robots"
	"baleen/internal/worker/subresource"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// maxCrawlDelay is the longest Crawl-delay that is waited out. A site that asks for more is left alone.
const maxCrawlDelay = 5 * time.Minute

// jobRun is the state of one job while a worker does it.
type jobRun struct {
	*Worker
	job *message.Job
	// url is the job's URL, parsed.
	url          weburl.URL
	login        login.Login
	loginSecrets []string
	// requestedHosts holds the hosts to which this job has sent a request.
	requestedHosts []string
	// crawlDelay is what the job's own host asks for, or nil if its rules were not read.
	crawlDelay *time.Duration
	// redirectDelay is the Crawl-delay of the last request's host, if that is not the job's.
	redirectDelay time.Duration
	// intranet says that the robots.txt of the job's origin was read inside an opened range.
	intranet bool
	// route is the page of a single-page application that the job is for, such as "#/guide".
	route     string
	rendering rendering
	// sheets gets the style sheets of the page at hand.
	sheets      *subresource.Loader[*extract.StyleSheet]
	subrequests subresource.Counter
	reserved    reservation
	doc         *extract.Document
}

func (j *jobRun) attempt(ctx context.Context) (res *message.Result) {
	err := j.guard.AddOwnServices(j.job.OwnServices)
	if err == nil {
		j.url, err = j.guard.Check(j.job.URL, j.reach())
	}
	if err != nil {
		return failure(err, nil)
	}
	j.route = j.url.Route()
	if j.job.Login != nil {
		if j.login, err = j.cfg.SealKey.Open(j.job.Login); err != nil {
			j.log.Error("cannot open a job's headers: BALEEN_SEAL_KEY must be the frontier's")
			return failure(reason.New(reason.FetchFailed, "seal-key"), nil)
		}
		j.loginSecrets = secretsOf(j.login)
	}
	switch {
	case j.job.Copy != nil:
		res = j.doCopy(ctx)
	case j.job.Source == "":
		res = j.doPage(ctx)
	default:
		res = j.doSource(ctx)
	}
	res.CrawlDelay, res.Subrequests = j.crawlDelay, j.subrequests.ByHost()
	if res.Record.HTTPStatus == 0 {
		res.Intranet = j.intranet
	}
	// The frontier paces only the job's own host, and would send the other one its next job at once.
	if j.redirectDelay > 0 && !j.job.Open {
		_ = retry.Sleep(ctx, j.redirectDelay)
	}
	return res
}

func (j *jobRun) isSeed() bool { return j.job.Via == run.ViaSeed }

func (j *jobRun) reach() guard.Reach {
	if j.isSeed() || j.job.Intranet {
		return guard.Intranet
	}
	return guard.Public
}

func (j *jobRun) request(address string) fetch.Request {
	return fetch.Request{
		URL: address, Reach: j.reach(), Seed: j.isSeed(), Header: http.Header{},
		Origin: j.login.Origin, OriginHeader: j.login.Header, BeforeHop: j.beforeHop, Reserve: j.reserveBody,
	}
}

// beforeHop holds every request, redirects too, to the run's scope and the site's robots.txt.
func (j *jobRun) beforeHop(ctx context.Context, u weburl.URL, hop int, reach guard.Reach) error {
	if err := j.checkScope(u); err != nil {
		return err
	}
	rules, fetched, err := j.rulesFor(ctx, u, reach)
	switch cause := reason.Of(err); {
	case hop > 0 && cause != nil && run.OutcomeOf(cause.Code) == run.Blocked:
		return reason.New(reason.RedirectBlocked, cause.Rule)
	case err != nil:
		return err
	}
	if err := checkRobots(rules, u); err != nil {
		return err
	}
	// The frontier spaces the jobs of a host. Requests within one job are spaced here.
	host := scope.PacedHost(u)
	mustWait := slices.Contains(j.requestedHosts, host) || fetched && !j.job.Open
	j.requestedHosts = append(j.requestedHosts, host)
	j.redirectDelay = 0
	if host != scope.PacedHost(j.url) {
		j.redirectDelay = rules.CrawlDelay
	}
	if mustWait && rules.CrawlDelay > 0 {
		return retry.Sleep(ctx, rules.CrawlDelay)
	}
	return nil
}

func checkRobots(rules *robots.Rules, u weburl.URL) error {
	switch {
	case !rules.Allows(u.RequestURI()):
		return reason.New(reason.RobotsDisallowed, "")
	case rules.CrawlDelay > maxCrawlDelay:
		return reason.New(reason.RobotsDisallowed, "crawl-delay-too-long")
	}
	return nil
}

func (j *jobRun) checkScope(u weburl.URL) error {
	// The frontier has checked the job's own addresses. A sitemap may live on any host.
	isOwn := u.WithoutFragment() == j.url.WithoutFragment() || u.String() == j.job.Alternate
	if isOwn || j.job.Open || j.job.Source != "" {
		return nil
	}
	if j.isSeed() && scope.SameSite(j.url, u) {
		return nil
	}
	// The fetcher comes to an https site's http address only if the operator allows downgrades.
	contains := func(area scope.Area) bool { return area.Contains(u) || area.Contains(u.WithHTTPS()) }
	if !slices.ContainsFunc(j.job.Areas, contains) {
		return reason.New(reason.OutOfScope, "")
	}
	filter, err := scope.NewFilter(j.job.Include, j.job.Exclude, j.job.PathOnly)
	if err != nil || !filter.Allows(u) {
		return reason.New(reason.Filtered, "")
	}
	return nil
}

func recordResponse(res *message.Result, response *fetch.Response) {
	res.Record.HTTPStatus, res.Record.ContentType = response.Status, response.MediaType
	res.Record.RetrievedAt = time.Now().UTC().Truncate(time.Second)
	res.Intranet = response.Reach == guard.Intranet
}

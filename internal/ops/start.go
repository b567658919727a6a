package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/seed"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
	"baleen/pkg/weburl"
)

// How long Open waits for its page.
const (
	DefaultOpenTimeout = 60 * time.Second
	MaxOpenTimeout     = 5 * time.Minute
)

const maxLoginBytes = 16 << 10

// Submission asks for a crawl.
type Submission struct {
	// ID is the run's, and is made up if it is empty. Submitting an ID again gives the run that has it.
	ID string
	// Request with Since and no URLs repeats the earlier run's request, but for the fields that it sets.
	Request run.Request
	// Header goes only to the seeds' origin, and is never stored in clear.
	Header http.Header
}

// Normalize returns a request as it would be stored: checked, and with its defaults and what it inherits.
func (t Tenant) Normalize(ctx context.Context, request run.Request) (run.Request, error) {
	if request.Since != "" {
		earlier, err := t.service.store.Info(ctx, t.Ref(request.Since))
		switch {
		case err != nil:
			return request, publicError(err, "run to recrawl")
		case !earlier.Ended() || earlier.Kind != run.KindCrawl:
			return request, apierr.Errorf(apierr.Conflict, "only a crawl that has ended can be recrawled")
		case len(request.URLs) == 0:
			given, err := json.Marshal(request) // holds only the fields that are set
			if request = earlier.Request; err == nil {
				err = json.Unmarshal(given, &request)
			}
			if err != nil {
				return request, err
			}
		}
	}
	request = request.WithDefaults()
	if err := request.Validate(); err != nil {
		return request, apierr.Errorf(apierr.Invalid, "%v", err)
	}
	request.URLs = slices.Clone(request.URLs)
	for i, typed := range request.URLs {
		var refusal *reason.Error
		if request.URLs[i], refusal = Seed(typed); refusal != nil {
			return request, &apierr.Error{Kind: apierr.Invalid, Reason: refusal.Code, Message: fmt.Sprintf("URL %d of %d is refused: %v", i+1, len(request.URLs), refusal)}
		}
	}
	return request, nil
}

// Submit starts a crawl. The run is in the store when it returns.
func (t Tenant) Submit(ctx context.Context, s Submission) (run.Info, error) {
	request, err := t.Normalize(ctx, s.Request)
	if err != nil {
		return run.Info{}, err
	}
	if request.Since != "" && len(s.Header) == 0 {
		// Without its login a recrawl would find every page changed or gone.
		if earlier, err := t.service.store.Info(ctx, t.Ref(request.Since)); err == nil && len(earlier.LoginHeaders) > 0 {
			return run.Info{}, problemError(message.NeedsLogin)
		}
	}
	order := &message.Command{Op: message.Submit, Ref: t.Ref(cmp.Or(s.ID, run.NewID(time.Now()))), Request: request}
	if err := t.service.attachLogin(order, request.URLs, s.Header); err != nil {
		return run.Info{}, err
	}
	if _, err := t.service.send(ctx, order); err != nil {
		return run.Info{}, err
	}
	return t.Info(ctx, order.Ref.ID)
}

// Resume takes up a run whose process died. A run that had login headers needs them again.
func (t Tenant) Resume(ctx context.Context, id string, header http.Header) (run.Info, error) {
	info, err := t.Info(ctx, id)
	if err != nil || info.Ended() {
		return info, err
	}
	order := &message.Command{Op: message.Resume, Ref: t.Ref(id)}
	if len(header) > 0 && len(info.LoginHeaders) == 0 {
		return info, apierr.Errorf(apierr.Invalid, "the run was started without login headers")
	}
	if err := t.service.attachLogin(order, info.Request.URLs, header); err != nil {
		return info, err
	}
	_, err = t.service.send(ctx, order)
	return info, err
}

// OpenRequest asks for a single page.
type OpenRequest struct {
	URL     string
	Options run.PageOptions
	Header  http.Header
	// Timeout defaults to DefaultOpenTimeout.
	Timeout time.Duration
}

// Open fetches one page afresh. A page that is not accepted is no error: its record says why. A URL that
// is malformed or holds a credential gets a record without the URL, which belongs to no run.
func (t Tenant) Open(ctx context.Context, r OpenRequest) (Page, error) {
	if err := r.Options.Validate(); err != nil {
		return Page{}, apierr.Errorf(apierr.Invalid, "%v", err)
	}
	if strings.TrimSpace(r.URL) == "" {
		return Page{}, apierr.Errorf(apierr.Invalid, "give a URL")
	}
	if r.Timeout < 0 || r.Timeout > MaxOpenTimeout {
		return Page{}, apierr.Errorf(apierr.Invalid, "the time-out must be at most %v", MaxOpenTimeout)
	}
	address, refusal := Seed(r.URL)
	if refusal != nil {
		page := Page{Record: run.Refusal(refusal)}
		page.Via = run.ViaSeed
		return page, nil
	}
	order := &message.Command{
		Op: message.Open, Ref: t.Ref(""), Wait: cmp.Or(r.Timeout, DefaultOpenTimeout),
		Request: run.Request{URLs: []string{address}, PageOptions: r.Options},
	}
	if err := t.service.attachLogin(order, order.Request.URLs, r.Header); err != nil {
		return Page{}, err
	}
	// The leader answers at the time-out, unless its store is down.
	waiting, cancel := context.WithTimeout(ctx, order.Wait+leaderWait)
	defer cancel()
	answer, err := t.service.send(waiting, order)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		err = problemError(message.StoreFailed)
	}
	if err != nil {
		return Page{}, err
	}
	return t.service.Read(ctx, t.Ref(answer.Run), &answer.Record)
}

// Seed makes a typed URL whole, and refuses one that must not be stored. The worker's guard judges the rest.
func Seed(typed string) (string, *reason.Error) {
	address := seed.Typed(typed)
	if secrets.InURL(address) {
		return "", reason.New(reason.SecretInURL, "")
	}
	u, err := weburl.Parse(address)
	switch {
	case err != nil:
		return "", reason.Of(err)
	case len(address) > weburl.MaxLength: // parsing drops tabs and newlines, but a job carries them
		return "", reason.New(reason.InvalidURL, weburl.RuleTooLong)
	case u.HasUserinfo():
		return "", reason.New(reason.InvalidURL, guard.RuleUserinfo)
	case secrets.InURL(u.String()): // parsing drops tabs and newlines, which may have split a key
		return "", reason.New(reason.SecretInURL, "")
	}
	return address, nil
}

func (d *Service) attachLogin(order *message.Command, seeds []string, header http.Header) (err error) {
	if len(header) == 0 {
		return nil
	}
	login, size := login.Login{Header: http.Header{}}, 0
	for name, values := range header {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "Te", "Accept-Encoding", "Range", "User-Agent",
			"If-None-Match", "If-Modified-Since":
			return apierr.Errorf(apierr.Invalid, "the header %s cannot be set", name)
		}
		for _, value := range values {
			if size += len(name) + len(value); !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || size > maxLoginBytes {
				return apierr.Errorf(apierr.Invalid, "a header is malformed, or the headers are over 16 KiB")
			}
			login.Header.Add(name, value)
		}
	}
	for _, address := range seeds {
		u, _ := weburl.Parse(address)
		if login.Origin = cmp.Or(login.Origin, u.Origin()); login.Origin != u.Origin() {
			return apierr.Errorf(apierr.Invalid, "headers go to one origin, and these URLs have several: start a run for each")
		}
	}
	if order.Login, err = d.key.Seal(login); err != nil {
		return apierr.Errorf(apierr.Invalid, "%v", err)
	}
	order.LoginHeaders = slices.Sorted(maps.Keys(login.Header))
	return nil
}

package ops

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/seed"
)

// Submission asks for a crawl.
type Submission struct {
	// ID is the run's, and is made up if it is empty. Submitting an ID again gives the run that has it.
	ID string
	// Request with Since and no URLs repeats the earlier run's request, but for the fields that it sets.
	Request run.Request
	// Cleared has the JSON names of the fields that the caller set to false, 0 or nothing. They are not inherited.
	Cleared []string
	// Header goes only to the seeds' origin, and is never stored in clear.
	Header http.Header
}

// Normalize returns a request as it would be stored: checked, and with its defaults and what it inherits.
func (t Tenant) Normalize(ctx context.Context, request run.Request, cleared ...string) (run.Request, error) {
	if slices.Contains(cleared, string(run.LimitPages)) {
		return request, apierr.Errorf(apierr.Invalid, "maxPages must be 1 or more")
	}
	if request.Since != "" {
		earlier, err := t.service.store.Info(ctx, t.Ref(request.Since))
		switch {
		case err != nil:
			return request, publicError(err, "run to recrawl")
		case earlier.Status == run.Damaged:
			return request, apierr.Errorf(apierr.Conflict, "cannot recrawl: %s", earlier.Damage)
		case !earlier.Ended() || earlier.Kind != run.KindCrawl:
			return request, apierr.Errorf(apierr.Conflict, "only a crawl that has ended can be recrawled")
		case len(request.URLs) == 0:
			request = request.Inherit(earlier.Request, cleared)
		}
	}
	request = request.WithDefaults()
	if err := request.Validate(); err != nil {
		return request, invalid(err)
	}
	request.URLs = slices.Clone(request.URLs)
	for i, typed := range request.URLs {
		address, refusal := seed.Check(typed)
		if refusal != nil {
			text := fmt.Sprintf("URL %d of %d is refused: %v", i+1, len(request.URLs), refusal)
			return request, &apierr.Error{Kind: apierr.Invalid, Reason: refusal.Code, Message: text}
		}
		request.URLs[i] = address
	}
	return request, nil
}

// Submit starts a crawl. The run is in the store when it returns.
func (t Tenant) Submit(ctx context.Context, s Submission) (run.Info, error) {
	request, err := t.Normalize(ctx, s.Request, s.Cleared...)
	if err != nil {
		return run.Info{}, err
	}
	if request.Since != "" && len(s.Header) == 0 {
		// Without its login a recrawl would find every page changed or gone.
		earlier, err := t.Info(ctx, request.Since)
		if err == nil && len(earlier.LoginHeaders) > 0 {
			return run.Info{}, leaderError(message.NeedsLogin)
		}
	}
	id := cmp.Or(s.ID, run.NewID(time.Now()))
	command := &message.Command{Op: message.Submit, Ref: t.Ref(id), Request: request}
	if err := t.service.attachLogin(command, request.URLs, s.Header); err != nil {
		return run.Info{}, err
	}
	if _, err := t.service.send(ctx, command); err != nil {
		return run.Info{}, err
	}
	return t.Info(ctx, id)
}

// Resume takes up a run whose process died. A run that had login headers needs them again.
func (t Tenant) Resume(ctx context.Context, id string, header http.Header) (run.Info, error) {
	info, err := t.Info(ctx, id)
	if err != nil || info.Ended() {
		return info, err
	}
	command := &message.Command{Op: message.Resume, Ref: t.Ref(id)}
	if len(header) > 0 && len(info.LoginHeaders) == 0 {
		return info, apierr.Errorf(apierr.Invalid, "the run was started without login headers")
	}
	if err := t.service.attachLogin(command, info.Request.URLs, header); err != nil {
		return info, err
	}
	_, err = t.service.send(ctx, command)
	damaged, found := t.foundDamaged(ctx, id, err)
	if found {
		return damaged, apierr.Errorf(apierr.Conflict, "%s", damaged.Damage)
	}
	return info, err
}

// attachLogin adds the headers to a command, encrypted.
func (s *Service) attachLogin(command *message.Command, seeds []string, header http.Header) error {
	if len(header) == 0 {
		return nil
	}
	checked, err := login.New(seeds, header)
	if err != nil {
		return invalid(err)
	}
	command.Login, err = s.key.Seal(checked)
	if err != nil {
		return invalid(err)
	}
	command.LoginHeaders = slices.Sorted(maps.Keys(checked.Header))
	return nil
}

package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/run"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
)

// Target is where a caller wants the event for a run's end.
type Target struct {
	URL string `json:"url"`
	// Secret signs the event in place of the operator's.
	Secret string `json:"secret,omitempty"`
}

// UnmarshalJSON also reads a bare URL.
func (t *Target) UnmarshalJSON(data []byte) error {
	type fields Target
	if err := json.Unmarshal(data, &t.URL); err == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*fields)(t)); err != nil {
		return errors.New("give a URL, or an object with url and secret")
	}
	return nil
}

// Approved is a caller's target that passed the guard. Only Approve makes one.
type Approved struct {
	sealed []byte
	reach  guard.Reach
}

// subscription is a caller's target while its run goes on.
type subscription struct {
	Ref run.Ref `json:"run"`
	// Sealed is the Target, encrypted. Version 0.1.0 stored Clear instead.
	Sealed []byte      `json:"sealed,omitempty"`
	Clear  *Target     `json:"target,omitempty"`
	Reach  guard.Reach `json:"reach"`
}

// Approve checks a caller's target. Like the run's pages, it may lie in an opened range only if the seed does.
func (o *Outbox) Approve(ctx context.Context, target Target, seed string) (Approved, error) {
	switch secret := cmp.Or(target.Secret, o.cfg.Secret); {
	case secret == "":
		return Approved{}, apierr.Errorf(apierr.Invalid,
			"events are always signed, and BALEEN_WEBHOOK_SECRET is not set: "+
				"give the webhook as an object with url and secret")
	case len(secret) < config.MinWebhookSecret || !ValidSecret(secret):
		return Approved{}, apierr.Errorf(apierr.Invalid,
			"the webhook's secret must have at least 16 characters, in Base64 if it starts with whsec_")
	}
	address, reach, err := o.approveURL(ctx, target.URL, seed)
	if err != nil {
		return Approved{}, err
	}
	sealed, err := o.sealForCaller(Target{URL: address, Secret: target.Secret})
	return Approved{sealed, reach}, err
}

func (o *Outbox) approveURL(ctx context.Context, typed, seed string) (address string, reach guard.Reach, err error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	reach = guard.Public
	address, err = o.checkURL(ctx, typed, reach)
	if refusal := reason.Of(err); refusal != nil && refusal.Code == reason.SSRFBlocked && o.inOpenedRange(ctx, seed) {
		reach = guard.Intranet
		address, err = o.checkURL(ctx, typed, reach)
	}
	if err != nil {
		refusal := cmp.Or(reason.Of(err), reason.New(reason.DNSFailed, ""))
		return "", reach, &apierr.Error{
			Kind: apierr.Invalid, Reason: refusal.Code, Message: "the webhook's URL is refused: " + refusal.Error(),
		}
	}
	return address, reach, nil
}

// sealForCaller is seal, with an error that a caller may see.
func (o *Outbox) sealForCaller(value any) ([]byte, error) {
	sealed, err := o.seal(value)
	if err != nil {
		o.log.Error("cannot seal a webhook", zap.Error(err))
		return nil, apierr.Errorf(apierr.NotConfigured,
			"a webhook is stored only sealed, so the operator must set BALEEN_SEAL_KEY")
	}
	return sealed, nil
}

func (o *Outbox) checkURL(ctx context.Context, address string, reach guard.Reach) (string, error) {
	u, err := o.cfg.Guard.Check(address, reach)
	if secrets.InURL(address) || err == nil && secrets.InURL(u.String()) {
		return "", reason.New(reason.SecretInURL, "")
	}
	if err == nil {
		_, err = o.cfg.Guard.Lookup(ctx, u, reach)
	}
	return u.String(), err
}

func (o *Outbox) inOpenedRange(ctx context.Context, seed string) bool {
	u, err := o.cfg.Guard.Check(seed, guard.Intranet)
	if err != nil {
		return false
	}
	addresses, err := o.cfg.Guard.Lookup(ctx, u, guard.Intranet)
	return err == nil && len(addresses) > 0 && len(slices.DeleteFunc(addresses, o.cfg.Guard.Opens)) == 0
}

// Register subscribes a target to a run's end. Call it before the run starts.
func (o *Outbox) Register(ctx context.Context, ref run.Ref, a Approved) error {
	return o.subscriptions.Put(ctx, runKey(ref), subscription{Ref: ref, Sealed: a.sealed, Reach: a.reach})
}

// Forget undoes Register, for a run that was refused.
func (o *Outbox) Forget(ctx context.Context, ref run.Ref) error {
	return o.subscriptions.Delete(ctx, runKey(ref))
}

func runKey(ref run.Ref) string { return ref.Tenant + "_" + ref.ID }

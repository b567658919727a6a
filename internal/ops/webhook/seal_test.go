package webhook

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/run/login"
	"baleen/pkg/objstore"
)

const hookURL = "http://hooks.example/hook"

func (f *fixture) wantSealed() {
	f.t.Helper()
	for key, err := range f.store.System().List(f.t.Context(), prefix, "") {
		must(f.t, err)
		data, err := objstore.ReadAll(f.t.Context(), f.store.System(), key)
		must(f.t, err)
		if strings.Contains(string(data), secret) || strings.Contains(string(data), hookURL) {
			f.t.Errorf("%s holds %s", key, data)
		}
	}
}

func TestACallersAddressAndSecretWaitOnlySealed(t *testing.T) {
	f := newFixture(t)
	o := f.replica(time.Millisecond)
	approved, err := o.Approve(t.Context(), Target{URL: hookURL, Secret: secret}, "https://site.example")
	must(t, err)
	must(t, o.Register(t.Context(), f.info.Ref, approved))
	f.wantSealed()
	must(t, o.Ended(t.Context(), f.info))
	f.wantSealed()

	other := f.replica(time.Millisecond)
	other.cfg.Secret = "" // so only the caller's can have signed
	f.drain(other)
	if f.heard.Load() != 1 {
		t.Errorf("%d requests", f.heard.Load())
	}
}

func TestWithoutASealKeyAWebhookIsRefused(t *testing.T) {
	f := newFixture(t)
	f.key = ""
	_, err := f.replica(time.Second).Approve(t.Context(), Target{URL: hookURL}, "https://site.example")
	if !apierr.Is(err, apierr.NotConfigured) || !strings.Contains(err.Error(), "BALEEN_SEAL_KEY") {
		t.Error(err)
	}
}

func TestWhatTheFirstReleaseLeftWaitingIsSealedAndDelivered(t *testing.T) {
	for _, key := range []login.Key{"the seal key", ""} {
		for _, folder := range []string{"wanted", "unsent"} {
			f := newFixture(t)
			f.key = key
			name := runKey(f.info.Ref)
			stored := fmt.Sprintf(`{"run":{"tenant":"acme","runId":%q},"target":{"url":%q,"secret":%q},"reach":0}`,
				f.info.ID, hookURL, secret)
			if folder == "unsent" {
				stored = fmt.Sprintf(`{"id":"%s_caller","event":{"type":"run.ended"},"to":%s,"attempt":0}`, name, stored)
				name += "_caller.000"
			}
			must(t, f.store.System().Put(t.Context(), prefix+folder+"/"+name, strings.NewReader(stored)))

			o := f.replica(time.Millisecond)
			o.cfg.Secret = ""
			err := o.Sweep(t.Context(), time.Now())
			if key != "" {
				must(t, err)
				f.wantSealed()
			}
			must(t, o.Ended(t.Context(), f.info))
			f.drain(o)
			if f.heard.Load() != 1 {
				t.Errorf("%d requests for what was %s, with the key %q", f.heard.Load(), folder, key)
			}
		}
	}
}

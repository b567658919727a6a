package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"baleen/internal/ops/jsonkv"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
	"baleen/pkg/guard"
	"baleen/pkg/objstore"
)

// prefix is private, as it holds callers' addresses and secrets.
const prefix = objstore.Private + "webhooks/"

// retention is how long the store keeps the fact that an event was sent, and a subscription whose run never began.
const retention = 48 * time.Hour

// Config is an outbox's settings.
type Config struct {
	// URL, if set, is the operator's own: it gets an event for every crawl, and the guard does not check it.
	URL string
	// Secret signs each event whose caller gave none.
	Secret string
	// SealKey returns the key under which callers' targets are stored. It must outlive the process.
	SealKey   func() (login.Key, error)
	Guard     *guard.Guard
	UserAgent string
	// RetryDelay is the wait before the second attempt, which triples from there, and between looks at the store.
	RetryDelay time.Duration
}

// operatorProxy chooses the way to the operator's own URL: the guard's proxy if there is one, and else HTTPS_PROXY's.
func (cfg Config) operatorProxy(r *http.Request) (*url.URL, error) {
	if cfg.Guard.HasProxy() {
		return cfg.Guard.ProxyFor(r.URL), nil
	}
	return http.ProxyFromEnvironment(r)
}

// Outbox keeps events in the store until they are delivered, by whichever replica comes first.
type Outbox struct {
	cfg      Config
	store    *runstore.Store
	log      *zap.Logger
	attempts *prometheus.CounterVec
	wake     chan struct{}

	subscriptions jsonkv.Store[subscription]
	// deliveries are at <id>.<attempt>. A replica claims an attempt by adding its delivery.
	deliveries jsonkv.Store[delivery]
	sent       jsonkv.Store[time.Time]

	operatorClient *http.Client
	callerClients  map[guard.Reach]*http.Client
}

// delivery is an event on its way to one address.
type delivery struct {
	ID    string `json:"id"`
	Event Event  `json:"event"`
	// To is nil for the operator, whose address and secret stay out of the store.
	To        *subscription `json:"to,omitempty"`
	Attempt   int           `json:"attempt"`
	NotBefore time.Time     `json:"notBefore"`
	// Claim differs between replicas that want the same attempt.
	Claim string `json:"claim,omitempty"`
}

func (d delivery) name() string { return fmt.Sprintf("%s.%03d", d.ID, d.Attempt) }

// NewOutbox returns an outbox that sends nothing until Run is called.
func NewOutbox(cfg Config, store *runstore.Store, log *zap.Logger, registry prometheus.Registerer) *Outbox {
	return &Outbox{
		cfg: cfg, store: store, log: log, wake: make(chan struct{}, 1),
		attempts: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "baleen_webhook_attempts_total",
			Help: "Attempts to deliver a webhook, by result: delivered, retry or abandoned.",
		}, []string{"result"}),
		subscriptions:  jsonkv.New[subscription](store.System(), prefix+"wanted/"),
		deliveries:     jsonkv.New[delivery](store.System(), prefix+"unsent/"),
		sent:           jsonkv.New[time.Time](store.System(), prefix+"sent/"),
		operatorClient: newClient(&http.Transport{Proxy: cfg.operatorProxy}),
		callerClients: map[guard.Reach]*http.Client{
			guard.Public:   newClient(&http.Transport{DialContext: cfg.Guard.DialContext(guard.Public)}),
			guard.Intranet: newClient(&http.Transport{DialContext: cfg.Guard.DialContext(guard.Intranet)}),
		},
	}
}

// Ended stores the events for a run's end. Calling it again for the same run sends nothing more.
func (o *Outbox) Ended(ctx context.Context, info *run.Info) error {
	if info.Kind != run.KindCrawl {
		return nil
	}
	name := runKey(info.Ref)
	if o.cfg.URL != "" {
		if err := o.enqueue(ctx, delivery{ID: name + "_operator", Event: eventOf(info)}); err != nil {
			return err
		}
	}
	if info.Collection != "" {
		return o.refreshEnded(ctx, info)
	}
	sub, found, err := o.subscriptions.Get(ctx, name)
	if !found {
		return err
	}
	if err := o.enqueue(ctx, delivery{ID: name + "_caller", Event: eventOf(info), To: &sub}); err != nil {
		return err
	}
	return o.subscriptions.Delete(ctx, name)
}

func (o *Outbox) enqueue(ctx context.Context, d delivery) error {
	_, err := o.deliveries.Add(ctx, d.name(), d)
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return err
}

// Sweep removes what no event needs any more, and seals what is stored in clear.
func (o *Outbox) Sweep(ctx context.Context, now time.Time) error {
	return errors.Join(
		o.sealStored(ctx),
		o.sent.Sweep(ctx, func(at time.Time) bool { return now.Sub(at) > retention }),
		o.subscriptions.Sweep(ctx, func(w subscription) bool {
			if now.Sub(run.TimeOf(w.Ref.ID)) <= retention {
				return false
			}
			info, err := o.store.Info(ctx, w.Ref)
			return errors.Is(err, runstore.ErrNotFound) || err == nil && info.Ended() && now.Sub(info.EndedAt) > retention
		}),
	)
}

package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"baleen/internal/config"
	"baleen/internal/ops/webhook"
	"baleen/internal/service"
)

const (
	// A token under this length is too easy to guess for an address that others can reach.
	shortToken = 16

	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	idleTimeout   = 2 * time.Minute
	maxHeader     = 32 << 10
)

// Listen checks the API's settings, takes its address, and writes that to env.General.Listen with the real port.
// So a guard that is built afterwards closes the API's port. Give the listener to Serve.
func Listen(env *service.Env) (net.Listener, error) {
	secrets := map[string]string{"WEBHOOK_SECRET": env.API.WebhookSecret, "INBOUND_WEBHOOK_SECRET": env.API.InboundSecret}
	for name, secret := range secrets {
		if secret != "" && !webhook.ValidSecret(secret) {
			return nil, service.BadSettings(fmt.Errorf("BALEEN_%s starts with whsec_, so the rest must be Base64", name))
		}
	}
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(env.General.Listen, config.DefaultListen))
	if err != nil {
		return nil, service.BadSettings(fmt.Errorf("BALEEN_LISTEN: %w", err))
	}
	if !address.IP.IsLoopback() {
		if !env.API.Authenticates() && !env.API.AllowAnonymous {
			return nil, service.BadSettings(errors.New("BALEEN_LISTEN is not a loopback address, so set BALEEN_API_TOKEN; " +
				"or, behind a gateway that authenticates, BALEEN_ALLOW_ANONYMOUS=true"))
		}
		if slices.ContainsFunc(env.API.Tokens(), func(token string) bool { return len(token) < shortToken }) {
			env.Log.Warn("a token has fewer than 16 characters, and could be guessed")
		}
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, service.BadSettings(fmt.Errorf("BALEEN_LISTEN: %w", err))
	}
	env.General.Listen = listener.Addr().String()
	return listener, nil
}

// startHTTP serves a listener that Listen gave. The channel gets the error that ends it.
func startHTTP(listener net.Listener, handler http.Handler, log *zap.Logger) (*http.Server, <-chan error) {
	pending := newPendingListener(listener)
	ended := make(chan error, 1)
	server := &http.Server{
		Handler: handler, ErrorLog: zap.NewStdLog(log), ConnState: pending.track,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeader,
	}
	go func() { ended <- server.Serve(pending) }()
	return server, ended
}

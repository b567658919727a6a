package service

import (
	"errors"

	"github.com/nats-io/nats.go"

	"baleen/internal/bus"
)

// Connect reaches the operator's NATS as one of the services.
func (e *Env) Connect(service string) (*bus.Conn, error) {
	n := e.NATS
	if n.URL == "" {
		return nil, BadSettings(errors.New(
			"set BALEEN_NATS_URL to the fleet's NATS servers, or use `baleen serve` to run all in one process"))
	}
	options := []nats.Option{nats.UserInfo(n.User, n.Password)}
	if n.CredsFile != "" {
		options = append(options, nats.UserCredentials(n.CredsFile))
	}
	if n.CAFile != "" {
		options = append(options, nats.RootCAs(n.CAFile))
	}
	if n.CertFile != "" {
		options = append(options, nats.ClientCert(n.CertFile, n.KeyFile))
	}
	conn, err := bus.Connect(bus.Config{URL: n.URL, Service: service, Replicas: n.Replicas, Options: options}, e.Log)
	if err != nil { // Connect waits for a server that is down, so the fault is in a URL or a file
		return nil, BadSettings(err)
	}
	return conn, nil
}

package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"baleen/internal/bus"
	"baleen/pkg/objstore"
)

// Connect reaches the operator's NATS as one of the services.
func (e *Env) Connect(service string) (*bus.Conn, error) {
	n := e.NATS
	if n.URL == "" {
		return nil, BadSettings(errors.New("set BALEEN_NATS_URL to the fleet's NATS servers, or use `baleen serve` to run all in one process"))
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
	if err != nil { // a server that is away is waited for, so this is a URL or a file
		return nil, BadSettings(err)
	}
	return conn, nil
}

// OpenStore returns the store that the settings choose.
func (e *Env) OpenStore(ctx context.Context) (objstore.Store, error) { return e.openStore(ctx, false) }

// OpenStoreToRead is for a command that drives no run. It writes nothing to S3, so read-only keys will do.
func (e *Env) OpenStoreToRead(ctx context.Context) (objstore.Store, error) {
	return e.openStore(ctx, true)
}

func (e *Env) openStore(ctx context.Context, skipProbe bool) (objstore.Store, error) {
	s := e.Store
	switch {
	case s.Dir != "":
		store, err := objstore.OpenDir(s.Dir)
		if err != nil {
			return nil, BadSettings(err)
		}
		return store, nil
	case s.Endpoint == "":
		return nil, BadSettings(errors.New("set BALEEN_S3_ENDPOINT or BALEEN_STORE_DIR"))
	}
	return objstore.OpenS3(ctx, objstore.S3Config{
		Endpoint: s.Endpoint, Region: s.Region, Prefix: s.Prefix, SingleBucket: s.Bucket, CAFile: s.CAFile,
		Credentials: s3Credentials(s.InstanceRole), SkipProbe: skipProbe,
	})
}

// OpenRaw returns the place of raw retention, or nil if it is off.
func (e *Env) OpenRaw() (*objstore.Raw, error) {
	if e.Worker.RawDir == "" {
		return nil, nil
	}
	raw, err := objstore.OpenRaw(e.Worker.RawDir, e.Store.Dir)
	if err != nil {
		return nil, BadSettings(fmt.Errorf("BALEEN_RAW_DIR: %w", err))
	}
	return raw, nil
}

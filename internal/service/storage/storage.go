// Package storage opens the store of runs that the settings choose. It is apart from package service so
// that workers and scan pools link no S3 client.
package storage

import (
	"context"
	"errors"

	"baleen/internal/config"
	"baleen/internal/service"
	"baleen/pkg/objstore"
)

// Open returns the store, having checked that it can be written.
func Open(ctx context.Context, env *service.Env) (objstore.Store, error) {
	return open(ctx, env.Store, false)
}

// OpenToRead is for a command that drives no run. It writes nothing to S3, so read-only keys will do.
func OpenToRead(ctx context.Context, env *service.Env) (objstore.Store, error) {
	return open(ctx, env.Store, true)
}

func open(ctx context.Context, s config.Store, skipProbe bool) (objstore.Store, error) {
	switch {
	case s.Dir != "":
		store, err := objstore.OpenDir(s.Dir)
		if err != nil {
			return nil, service.BadSettings(err)
		}
		return store, nil
	case s.Endpoint == "":
		return nil, service.BadSettings(errors.New("set BALEEN_S3_ENDPOINT or BALEEN_STORE_DIR"))
	}
	return objstore.OpenS3(ctx, objstore.S3Config{
		Endpoint: s.Endpoint, Region: s.Region, Prefix: s.Prefix, SingleBucket: s.Bucket, CAFile: s.CAFile,
		DefaultRegion: environmentRegion(), Credentials: s3Credentials(s.InstanceRole), SkipProbe: skipProbe,
	})
}

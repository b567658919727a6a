package s3test_test

import (
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"baleen/internal/testkit/s3test"
)

func TestAnIdentityGetsOnlyWhatItsPolicyAllows(t *testing.T) {
	reader := s3test.Identity{Name: "reader", AccessKey: "reader", SecretKey: "reader-secret", Policy: `{
		"Version": "2012-10-17",
		"Statement": [{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::run-*/open/*"]}]}`}
	server := s3test.StartSeaweedFS(t, reader)
	admin := connect(t, server)
	limited := connect(
		t,
		s3test.Server{Endpoint: server.Endpoint, AccessKey: reader.AccessKey, SecretKey: reader.SecretKey},
	)

	if err := admin.MakeBucket(t.Context(), "run-1", minio.MakeBucketOptions{}); err != nil {
		t.Fatal(err)
	}
	for key, readable := range map[string]bool{"open/a": true, "closed/a": false} {
		if _, err := admin.PutObject(
			t.Context(),
			"run-1",
			key,
			strings.NewReader("x"),
			1,
			minio.PutObjectOptions{},
		); err != nil {
			t.Fatal(err)
		}
		if _, err := limited.StatObject(t.Context(), "run-1", key, minio.StatObjectOptions{}); (err == nil) != readable {
			t.Errorf("reading %s: %v", key, err)
		}
		if _, err := limited.PutObject(
			t.Context(),
			"run-1",
			key,
			strings.NewReader("y"),
			1,
			minio.PutObjectOptions{},
		); err == nil {
			t.Errorf("the reader wrote %s", key)
		}
	}
}

func connect(t *testing.T, s s3test.Server) *minio.Client {
	t.Helper()
	client, err := minio.New(
		strings.TrimPrefix(s.Endpoint, "http://"),
		&minio.Options{Creds: s.Credentials(), Region: "us-east-1"},
	)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

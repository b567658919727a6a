//go:build slow

package crawl

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
	"baleen/internal/testkit/s3test"
)

// readBucket lists and reads a run with Amazon's S3 client, which Baleen does not use.
func readBucket(t *testing.T, server s3test.Server, id string) *stored {
	t.Helper()
	client := s3.New(s3.Options{
		BaseEndpoint: &server.Endpoint, Region: "us-east-1", UsePathStyle: true,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: server.AccessKey, SecretAccessKey: server.SecretKey}, nil
		}),
	})
	bucket, objects := "baleen-default-"+id, map[string]string{}
	for lists := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &bucket}); lists.HasMorePages(); {
		list, err := lists.NextPage(t.Context())
		must(t, err)
		for _, entry := range list.Contents {
			object, err := client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: entry.Key})
			must(t, err)
			data, err := io.ReadAll(object.Body)
			must(t, err)
			must(t, object.Body.Close())
			objects[*entry.Key] = string(data)
		}
	}
	return checkRun(t, objects)
}

func TestTheServicesOnS3GiveTheSameMarkdownAsTheCommand(t *testing.T) {
	t.Parallel()
	server := s3test.Start(t)
	r := star(20, anyPage("/"))
	r["/p1"], r["/p2"] = text(injection), markdown("Édition")
	r["/p3"] = html(
		document(
			"Shapes",
			"",
			"<table><tr><th>Whale<th>Food<tr><td>Blue<td>Krill</table><pre>go run .</pre><ol><li>One<li>Two</ol>",
		),
	)
	s := newSite(t, r)
	o := newOperator(t, fleet.Config{S3: &server, Workers: 2})
	info := o.await(o.submit(object{"url": s.URL}), (*run.Info).Ended)
	got, want := readBucket(t, server, info.ID), newUser(t).crawl(s.URL)
	got.want(want.outcomes())
	equal(t, "accepted", got.Counts.Accepted, 20)
	equal(t, "the same keys and Markdown", maps.Equal(got.pages(), want.pages()), true)
}

func TestCompleteMeansStoredBehindASlowStoreAndAnAbsentScanPool(t *testing.T) {
	t.Parallel()
	fake := gofakes3.New(s3mem.New()).Server()
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut &&
			(strings.Contains(r.URL.Path, run.AcceptedPrefix) || strings.HasSuffix(r.URL.Path, run.ManifestKey)) {
			time.Sleep(400 * time.Millisecond)
		}
		fake.ServeHTTP(w, r)
	}))
	t.Cleanup(store.Close)
	server := s3test.Server{Endpoint: store.URL, AccessKey: "access", SecretKey: "secret"}
	s := newSite(t, star(5, anyPage()))
	o := newOperator(t, fleet.Config{S3: &server})
	o.ScanPools[0].Kill()
	id := o.submit(object{"url": s.URL})
	proc.Await(t, "a page to wait for its scan", func() bool { return len(s.visits("/")) > 0 })
	o.ScanPools[0].Restart()
	o.await(id, (*run.Info).Ended)
	readBucket(t, server, id).want(nil, append(numbered(5), "/")...)
	s.wantVisits(1, "/")
}

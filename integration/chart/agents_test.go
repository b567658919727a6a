//go:build slow

package chart

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/signer"

	"baleen/internal/run"
)

// checkAgents tries the agents' keys on a finished run. system is the path of what belongs to no run.
func (c *cluster) checkAgents(info run.Info, system string) {
	own := strings.TrimPrefix(info.Location, "s3:/") + "/"
	// A tenant whose name starts with that of the agents' tenant.
	neighbour := strings.Replace(own, "default", "default-2", 1)
	paths := c.addObjects(
		own+"quarantine/a.md",
		own+"accepted-not/a.md",
		neighbour+"accepted/foreign.md",
		system+"accepted/foreign.md",
	)

	var accepted, denied []string
	var largest int
	for _, path := range paths {
		denied = append(
			denied,
			"PUT "+path,
			"DELETE "+path,
			"PUT "+path+"?tagging",
			"PUT "+path+"?acl",
			"POST "+path+"?uploads",
		)
		if collectionPage.MatchString(path) || runPage.MatchString(path) && !strings.HasPrefix(path, own) {
			continue // checkCollection's, and those of its run
		}
		if !strings.HasPrefix(path, own+"accepted/") {
			denied = append(denied, "GET "+path, "HEAD "+path)
			continue
		}
		status, page := c.asAgent(http.MethodGet, path)
		if status != http.StatusOK || !strings.Contains(page, "markdownHash") {
			c.t.Errorf("reading %s: %d %.200s", path, status, page)
		}
		accepted, largest = append(accepted, path), max(largest, len(page))
	}
	if len(accepted) != info.Counts.Accepted || largest <= 1<<20 {
		c.t.Fatalf("agents read %v, of up to %d bytes", accepted, largest)
	}

	bucket, prefix := splitPath(own)
	denied = append(
		denied,
		"PUT "+own+"accepted/new.md",
		"PUT /new-bucket",
		"DELETE /"+bucket,
		"PUT /"+bucket+"?policy",
		"PUT /"+bucket+"?acl",
		"GET /"+bucket,
		"GET /"+bucket+"?versions",
		"GET /"+bucket+"?uploads",
		"GET /"+bucket+"?policy",
		"GET "+accepted[0]+"?versionId=../../run.json",
		"GET "+own+"run.json?prefix="+prefix+"accepted/",
	)
	// SeaweedFS resolves these after it has checked the policy.
	for _, up := range []string{"../", "%2e%2e/", "..%2f", "..%5c", "%252e%252e/", "x/../../", "/../"} {
		denied = append(denied, "GET "+own+"accepted/"+up+"run.json")
	}
	for _, folder := range []string{
		own, own + "accepted", own + "accepted/../", own + "quarantine/", own + "blocked/", own + "journal/",
		neighbour + "accepted/", system,
	} {
		denied = append(denied, "GET "+listing(folder))
	}
	for _, request := range denied {
		method, target, _ := strings.Cut(request, " ")
		if status, reply := c.asAgent(method, target); status != http.StatusForbidden {
			c.t.Errorf("%s: %d %.300s", request, status, reply)
		}
	}
	if status, _ := c.call(
		http.MethodGet,
		c.s3("agents").EndpointURL().String()+accepted[0],
		"",
		"",
	); status != http.StatusForbidden {
		c.t.Errorf("a reader without keys gets %d", status)
	}
	c.checkListing(own, accepted)
}

// checkListing allows for SeaweedFS dropping the prefix of a listing that starts outside it.
// So agents may list only where a bucket holds nothing but the run.
func (c *cluster) checkListing(own string, accepted []string) {
	bucket, prefix := splitPath(own)
	var listed []string
	for object := range c.s3("agents").ListObjectsIter(c.t.Context(), bucket, minio.ListObjectsOptions{Prefix: prefix + "accepted/"}) {
		if object.Err == nil {
			listed = append(listed, "/"+bucket+"/"+object.Key)
		}
	}
	if prefix == "" && !slices.Equal(listed, accepted) {
		c.t.Errorf("agents list %v, want %v", listed, accepted)
	}
	for _, start := range []string{
		".baleen/0", "default-2/0", "../0", "../baleen-system/accepted/0", prefix + "accepted/../../0",
	} {
		for _, form := range []string{
			"&marker=", "&list-type=2&start-after=", "&list-type=2&continuation-token=", "&versions&key-marker=",
		} {
			target := listing(own+"accepted/") + form + start
			if _, reply := c.asAgent(http.MethodGet, target); strings.Contains(reply, "foreign.md") {
				c.t.Errorf("%s shows names from outside the run", target)
			}
		}
	}
}

func splitPath(path string) (bucket, key string) {
	bucket, key, _ = strings.Cut(path[1:], "/")
	return bucket, key
}

func listing(folder string) string {
	bucket, prefix := splitPath(folder)
	return "/" + bucket + "?prefix=" + prefix
}

// addObjects stores some objects, and returns the path of every object in the store.
func (c *cluster) addObjects(paths ...string) (everything []string) {
	admin, ctx := c.s3("s3"), c.t.Context()
	for _, path := range paths {
		bucket, key := splitPath(path)
		if exists, _ := admin.BucketExists(ctx, bucket); !exists {
			must(c.t, admin.MakeBucket(ctx, bucket, minio.MakeBucketOptions{}))
		}
		_, err := admin.PutObject(ctx, bucket, key, strings.NewReader("x"), 1, minio.PutObjectOptions{})
		must(c.t, err)
	}
	buckets, err := admin.ListBuckets(ctx)
	must(c.t, err)
	for _, bucket := range buckets {
		for object := range admin.ListObjectsIter(ctx, bucket.Name, minio.ListObjectsOptions{Recursive: true}) {
			must(c.t, object.Err)
			everything = append(everything, "/"+bucket.Name+"/"+object.Key)
		}
	}
	return everything
}

func (c *cluster) s3(identity string) *minio.Client {
	store := c.pods["seaweedfs"][0]
	client, err := minio.New(store.ports[8333].Addr().String(), &minio.Options{
		Creds:  credentials.NewStaticV4(c.secret(identity+"-access-key"), c.secret(identity+"-secret-key"), ""),
		Secure: c.client.Transport != nil, Transport: c.client.Transport, Region: "us-east-1",
	})
	must(c.t, err)
	return client
}

// asAgent sends a signed request as it is written, which a client library would not always do.
func (c *cluster) asAgent(method, target string) (status int, reply string) {
	address, err := url.Parse(c.s3("agents").EndpointURL().String() + target)
	must(c.t, err)
	request := http.Request{
		Method: method,
		URL:    address,
		Host:   address.Host,
		Header: http.Header{"X-Amz-Content-Sha256": {"UNSIGNED-PAYLOAD"}},
	}
	response, err := c.client.Do(
		signer.SignV4(request, c.secret("agents-access-key"), c.secret("agents-secret-key"), "", "us-east-1"),
	)
	must(c.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(c.t, err)
	if strings.Contains(string(data), "SignatureDoesNotMatch") {
		c.t.Errorf("%s %s did not come as far as the policy", method, target)
	}
	return response.StatusCode, string(data)
}

package objstore

import "testing"

func TestNothingOverridesTheRegionInAnEndpointsName(t *testing.T) {
	const ireland, refused = "https://s3.eu-west-1.amazonaws.com", ""
	for config, want := range map[S3Config]string{
		{Endpoint: ireland, DefaultRegion: "us-west-2"}:                               "eu-west-1",
		{Endpoint: ireland, Region: "eu-west-1"}:                                      "eu-west-1",
		{Endpoint: ireland, Region: "us-west-2"}:                                      refused,
		{Endpoint: "https://s3.amazonaws.com", DefaultRegion: "us-west-2"}:            "us-west-2",
		{Endpoint: "https://s3.example", Region: "auto", DefaultRegion: "ap-south-1"}: "auto",
		{Endpoint: "https://s3.example"}:                                              "us-east-1",
	} {
		got := refused
		if store, err := newS3Store(config); err == nil { // it sends no request
			got = store.config.Region
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", config, got, want)
		}
	}
}

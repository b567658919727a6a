package storage

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// maxRoleChain ends a circle of profiles that name each other as their source.
const maxRoleChain = 8

// profile is the keys of one profile in the AWS files. minio-go reads them too, but knows nothing of roles.
// See https://docs.aws.amazon.com/sdkref/latest/guide/feature-assume-role-credentials.html.
type profile map[string]string

// readProfile merges a profile's sections in the two files. One that is absent is empty.
func readProfile(name string) (profile, error) {
	home, _ := os.UserHomeDir() // without one, only files that are named are found
	configSection := "profile " + name
	if name == "default" {
		configSection = name
	}
	merged := profile{}
	for _, file := range []struct{ variable, name, section string }{
		{"AWS_CONFIG_FILE", "config", configSection}, {"AWS_SHARED_CREDENTIALS_FILE", "credentials", name},
	} {
		path := os.Getenv(file.variable)
		if path == "" && home == "" {
			continue
		}
		parsed, err := ini.LooseLoad(cmp.Or(path, filepath.Join(home, ".aws", file.name)))
		if err != nil {
			return nil, errNoProfile
		}
		maps.Copy(merged, parsed.Section(file.section).KeysHash())
	}
	return merged, nil
}

// assumeRole returns the source of the keys of a profile's role. depth counts the profiles that led to it.
func (k *keySources) assumeRole(
	cc *credentials.CredContext, name string, p profile, depth int,
) (credentials.Provider, error) {
	if p["mfa_serial"] != "" {
		return nil, errors.New("it needs an MFA code: put temporary keys in the environment instead")
	}
	region := cmp.Or(environmentRegion(), p["region"], "us-east-1")
	if tokenFile := p["web_identity_token_file"]; tokenFile != "" {
		readToken := func() (*credentials.WebIdentityToken, error) {
			token, err := os.ReadFile(tokenFile)
			return &credentials.WebIdentityToken{Token: strings.TrimSpace(string(token))}, err
		}
		return &credentials.STSWebIdentity{
			STSEndpoint: stsEndpoint(region), RoleARN: p["role_arn"], GetWebIDTokenExpiry: readToken,
		}, nil
	}
	seconds, err := strconv.Atoi(cmp.Or(p["duration_seconds"], "3600"))
	if err != nil {
		return nil, errors.New("its duration_seconds is not a number")
	}
	source, err := k.sourceOfRole(cc, name, p, depth)
	if err != nil {
		return nil, err
	}
	keys, err := source.RetrieveWithCredContext(cc)
	if _, isFile := source.(*credentials.FileAWSCredentials); isFile && (err != nil || keys.AccessKeyID == "") {
		return nil, errors.New("its source_profile is missing, malformed or signed out")
	}
	if err != nil {
		return nil, fmt.Errorf("getting the keys that may assume it: %w", err)
	}
	return &credentials.STSAssumeRole{STSEndpoint: stsEndpoint(region), Options: credentials.STSAssumeRoleOptions{
		AccessKey: keys.AccessKeyID, SecretKey: keys.SecretAccessKey, SessionToken: keys.SessionToken,
		Location: region, DurationSeconds: seconds, RoleARN: p["role_arn"], ExternalID: p["external_id"],
		RoleSessionName: cmp.Or(p["role_session_name"], "baleen"),
	}}, nil
}

// sourceOfRole returns the source of the keys with which a profile's role is assumed.
func (k *keySources) sourceOfRole(
	cc *credentials.CredContext, name string, p profile, depth int,
) (credentials.Provider, error) {
	sourceName := p["source_profile"]
	fromMachine := p["credential_source"] == "Ec2InstanceMetadata" || p["credential_source"] == "EcsContainer"
	switch {
	case fromMachine && k.role != nil:
		return k.role, nil
	case fromMachine:
		return nil, errors.New("its credential_source needs BALEEN_S3_INSTANCE_ROLE=true")
	case sourceName == "":
		return nil, errors.New("it needs a source_profile, a web_identity_token_file or the machine as credential_source")
	case depth == maxRoleChain:
		return nil, errors.New("its source profiles go round in a circle")
	}
	source, err := readProfile(sourceName)
	if err != nil {
		return nil, err
	}
	if source["role_arn"] == "" || source["aws_access_key_id"] != "" || sourceName == name {
		return &credentials.FileAWSCredentials{Profile: sourceName}, nil
	}
	return k.assumeRole(cc, sourceName, source, depth+1)
}

func stsEndpoint(region string) string {
	regional := "https://sts." + region + ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		regional += ".cn"
	}
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_STS"), os.Getenv("AWS_ENDPOINT_URL"), regional)
}

func environmentRegion() string {
	return strings.TrimSpace(cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")))
}

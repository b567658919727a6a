package storage

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// errNoProfile stands for the parser's error, which may quote a line that holds a key.
var errNoProfile = errors.New("no S3 credentials: the AWS profile is missing, malformed or signed out")

// keySources finds S3 keys in the environment, the AWS files or a role, in that order. minio-go's own chain
// drops a source's error and sends the request unsigned, so that an outage of STS looks like a wrong key.
type keySources struct {
	env  credentials.EnvAWS
	file credentials.FileAWSCredentials
	// role is nil unless the operator asked for one.
	role *credentials.IAM
	// fileNeeded says that the files were named, or have given keys before.
	fileNeeded bool
	current    credentials.Provider
}

func s3Credentials(instanceRole bool) *credentials.Credentials {
	k := &keySources{fileNeeded: os.Getenv("AWS_PROFILE") != "" || os.Getenv("AWS_SHARED_CREDENTIALS_FILE") != ""}
	// With a token file this provider asks STS; without one it would ask the metadata address.
	if instanceRole || os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" {
		k.role = &credentials.IAM{}
	}
	return credentials.New(k)
}

func (k *keySources) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	k.current = nil
	keys, _ := k.env.RetrieveWithCredContext(cc)
	if keys.AccessKeyID != "" {
		k.current = &k.env
		return keys, nil
	}
	name := cmp.Or(os.Getenv("AWS_PROFILE"), "default")
	if p, _ := readProfile(name); p["role_arn"] != "" { // files that cannot be read are dealt with below
		return k.retrieveRole(cc, name, p)
	}
	keys, err := k.file.RetrieveWithCredContext(cc)
	switch {
	case err == nil && keys.AccessKeyID != "":
		k.current, k.fileNeeded = &k.file, true
		return keys, nil
	case k.role != nil:
		keys, err = k.role.RetrieveWithCredContext(cc)
		if err != nil {
			return keys, fmt.Errorf("no S3 credentials from the role: %w", err)
		}
		k.current = k.role
		return keys, nil
	case k.fileNeeded:
		return keys, errNoProfile
	default: // a server may ask for none
		k.current = &k.env
		return credentials.Value{SignerType: credentials.SignatureAnonymous}, nil
	}
}

func (k *keySources) retrieveRole(cc *credentials.CredContext, name string, p profile) (credentials.Value, error) {
	k.fileNeeded = true
	var keys credentials.Value
	role, err := k.assumeRole(cc, name, p, 0)
	if err == nil {
		keys, err = role.RetrieveWithCredContext(cc)
	}
	if err != nil {
		return keys, fmt.Errorf("no S3 credentials from the role of the AWS profile: %w", err)
	}
	k.current = role
	return keys, nil
}

func (k *keySources) Retrieve() (credentials.Value, error) { return k.RetrieveWithCredContext(nil) }

func (k *keySources) IsExpired() bool { return k.current == nil || k.current.IsExpired() }

package storage

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"baleen/internal/service"
	"baleen/internal/testkit/s3test"
)

// useProfiles makes a text the only AWS configuration, with its roles assumed at sts.
func useProfiles(t *testing.T, config, sts string) {
	t.Chdir(t.TempDir())
	setAWSVariables(t, "AWS_CONFIG_FILE=config AWS_ENDPOINT_URL_STS="+sts)
	for name, text := range map[string]string{"config": config, "token": "web\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// fakeSTS gives a key whose name shows who asked for which role.
func fakeSTS(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("RoleArn") == "denied" || r.FormValue("RoleSessionName") == "" {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `<Error><Code>AccessDenied</Code><Message>not authorized</Message></Error>`)
		return
	}
	_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	caller, _, _ := strings.Cut(scope, "/")
	key := caller + r.FormValue("WebIdentityToken") + "+" + r.FormValue("RoleArn") + r.FormValue("ExternalId")
	fmt.Fprintf(w, `<%[1]sResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><%[1]sResult><Credentials>
		<AccessKeyId>%[2]s</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
		<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
		r.FormValue("Action"), key)
}

func TestAProfilesRoleIsAssumedOrTheCauseIsNamed(t *testing.T) {
	sts := httptest.NewServer(http.HandlerFunc(fakeSTS))
	defer sts.Close()
	const keys = "aws_access_key_id=ann\naws_secret_access_key=krill\n"
	const others = "\n[profile ann]\n" + keys + "[profile hop]\nrole_arn=h\nsource_profile=ann\n" +
		"[profile back]\nrole_arn=b\nsource_profile=default\n"
	for settings, want := range map[string]string{
		"role_arn=r\nsource_profile=ann":                    "ann+r",
		"role_arn=r\nsource_profile=ann\nexternal_id=-id":   "ann+r-id",
		"role_arn=r\nsource_profile=hop":                    "ann+h+r",
		"role_arn=r\nsource_profile=default\n" + keys:       "ann+r",
		"role_arn=r\nweb_identity_token_file=token":         "web+r",
		"role_arn=denied\nsource_profile=ann":               "not authorized",
		"role_arn=r\nsource_profile=absent":                 "source_profile is missing",
		"role_arn=r\nsource_profile=back":                   "circle",
		"role_arn=r\nsource_profile=ann\nmfa_serial=m":      "MFA",
		"role_arn=r\ncredential_source=Ec2InstanceMetadata": "BALEEN_S3_INSTANCE_ROLE",
		"role_arn=r": "needs a source_profile",
	} {
		t.Run(want, func(t *testing.T) {
			useProfiles(t, "[default]\n"+settings+others, sts.URL)
			got, err := s3Credentials(false).GetWithContext(nil)
			named := err != nil && strings.Contains(err.Error(), want) && !strings.Contains(err.Error(), "krill")
			if got.AccessKeyID != want && !named {
				t.Errorf("got the key %q and %v", got.AccessKeyID, err)
			}
		})
	}
}

func TestARoleIsAssumedAtMinIO(t *testing.T) {
	server := s3test.StartMinIO(t)
	useProfiles(t, fmt.Sprintf("[default]\nrole_arn=arn:aws:iam::111122223333:role/baleen\nsource_profile=root\n"+
		"[profile root]\naws_access_key_id=%s\naws_secret_access_key=%s\n", server.AccessKey, server.SecretKey),
		server.Endpoint)
	env, err := service.NewEnv([]string{"BALEEN_S3_ENDPOINT=" + server.Endpoint}, io.Discard, true)
	if err != nil {
		t.Fatal(err)
	}
	store, err := Open(t.Context(), env)
	if err != nil {
		t.Fatal(err)
	}
	_ = store.Close()
}

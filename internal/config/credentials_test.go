package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoSettingShowsItsCredential(t *testing.T) {
	for setting, valid := range map[string]bool{
		"NATS_URL=nats://ann:hunter2@a:4222,nats://ann:hunter2@b:4222": true,
		"NATS_URL=ann:hunter2@a:4222, ann:hunter2@b":                   true,
		"NATS_URL=nats://hunter2@a":                                    true,
		"NATS_URL=nats://ann:hunter2%2Fhunter2@a":                      true,
		"NATS_URL=nats://ann:hunter2@hunter2@a":                        true,
		"NATS_URL=wss://a/nats?token=hunter2":                          true,
		"NATS_URL=nats://ann:hunter2%zz@a":                             false,
		"NATS_URL=nats://ann:hunter2/hunter2@a":                        false,
		"NATS_URL=nats://ann:12/hunter2@a":                             false,
		"NATS_URL=nats://hunter2?hunter2@a":                            false,
		"NATS_URL=nats://hunter2#hunter2@a":                            false,
		"NATS_URL=nats://hunter2,hunter2@a":                            false,
		"NATS_URL=nats://ann:hunter2 hunter2@a":                        false,
		"NATS_CREDS_FILE=-----BEGIN USER NKEY SEED-----\nhunter2":      false,
		"SERVER=https://ann:hunter2/hunter2@a":                         true,
		"SERVER=https://a/?token=hunter2":                              true,
		"RESOLVER_URL=https://a/hunter2/resolve?key=hunter2":           true,
		"S3_ENDPOINT=https://a/?signature=hunter2":                     true,
		"S3_ENDPOINT=https://ann:hunter2@a":                            false,
		"OWN_SERVICES=nats://ann:hunter2@a:4222":                       false,
		"BLOCK_HOSTS=https://ann:hunter2@a":                            false,
	} {
		s, err := Load([]string{Prefix + setting})
		shown := fmt.Sprint(err)
		if err == nil {
			for _, entry := range s.List() {
				shown += " " + entry.Value()
			}
		}
		if valid != (err == nil) || strings.Contains(shown, "hunter2") {
			t.Errorf("%s: %s", setting, shown)
		}
	}
}

func TestHidingCredentialsLeavesTheServers(t *testing.T) {
	const want = "nats://(set)@a:4222, tls://b,nats://(set)@c"
	if got := hideCredentials("nats://ann:secret@a:4222, tls://b,nats://token@c"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

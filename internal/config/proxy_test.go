package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestProxySettingsAreCheckedAndShowNoPassword(t *testing.T) {
	for settings, valid := range map[string]bool{
		"PROXY=http://ann:hunter2@a:3128/":                                                true,
		"PROXY=ann:hunter2@a:3128":                                                        true,
		"PROXY=HTTPS://corp%5Cann:hunter2%2F@[fd00::1]":                                   true,
		"PROXY=http://ann:hunter2,hunter2@hunter2@a":                                      true,
		"PROXY=a:3128 PROXY_USER=ann PROXY_PASSWORD=hunter2/#":                            true,
		"PROXY=a NO_PROXY=localhost,.b.example,*.c.example,d:81,10.0.0.0/8,::1,[::2]:80,": true,
		"PROXY=http://ann:hunter2%zz@a":                                                   false,
		"PROXY=http://ann:12/hunter2@a":                                                   false,
		"PROXY=http://ann:12#hunter2@a":                                                   false,
		"PROXY=http://ann:hunter2":                                                        false,
		"PROXY=socks5://ann:hunter2@a:1080":                                               false,
		"PROXY=http://a:70000":                                                            false,
		"PROXY=a PROXY_USER=ann:hunter2":                                                  false,
		"PROXY=a PROXY_PASSWORD=hunter2":                                                  false,
		"PROXY_SEND_NAMES=true":                                                           false,
		"PROXY=a NO_PROXY=http://ann:hunter2@b":                                           false,
		"PROXY=a NO_PROXY=10.*":                                                           false,
		"PROXY=a NO_PROXY=10.0.0.0/33":                                                    false,
	} {
		s, err := Load(strings.Fields(Prefix + strings.ReplaceAll(settings, " ", " "+Prefix)))
		shown := fmt.Sprint(err)
		if err == nil {
			for _, entry := range s.List() {
				shown += " " + entry.Value()
			}
		}
		if valid != (err == nil) || strings.Contains(shown, "hunter2") {
			t.Errorf("%s: %s", settings, shown)
		}
	}
}

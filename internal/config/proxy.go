package config

import (
	"fmt"

	"baleen/pkg/guard"
)

// Proxy is the way out of a network that has no other.
type Proxy struct {
	URL        string   `env:"PROXY" doc:"The HTTP proxy for pages and webhooks, such as http://proxy.example:3128. It may hold user:password@, percent-encoded."`
	User       string   `env:"PROXY_USER" secret:"true" doc:"The user at the proxy, in place of one in its URL."`
	Password   string   `env:"PROXY_PASSWORD" secret:"true" doc:"That user's password."`
	Exceptions []string `env:"NO_PROXY" doc:"Names, addresses and ranges that are reached directly, written as in NO_PROXY. The guard still judges them."`
	SendNames  bool     `env:"PROXY_SEND_NAMES" envDefault:"false" doc:"Have the proxy resolve names, where there is no outside DNS. The proxy must then refuse private addresses itself."`
}

// ForGuard returns the settings in the form that the guard takes.
func (p Proxy) ForGuard() guard.ProxyConfig {
	return guard.ProxyConfig{
		URL: p.URL, User: p.User, Password: p.Password, Exceptions: p.Exceptions, SendNames: p.SendNames,
	}
}

func (p Proxy) check(found *problems) {
	found.need(p.URL != "" || p.User == "" && !p.SendNames, "PROXY is needed, as a proxy is partly set")
	found.need(p.User != "" || p.Password == "", "PROXY_PASSWORD needs BALEEN_PROXY_USER")
	_, err := guard.New(guard.Config{Proxy: p.ForGuard()})
	found.need(err == nil, fmt.Sprint("PROXY or BALEEN_NO_PROXY: ", err))
}

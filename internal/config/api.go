package config

// API holds the settings of the frontier's HTTP interface.
type API struct {
	Token       string `env:"API_TOKEN" secret:"true" doc:"The admin token. Without a token, only a loopback address is served."`
	ViewerToken string `env:"VIEWER_TOKEN" secret:"true" doc:"A token that may only read."`
}

func (a API) check() error { return nil }

// Package config declares every setting once, reads them from the environment, and checks them.
package config

import (
	"time"

	"baleen/internal/run"
)

// Settings is the whole configuration. Each variable's name starts with BALEEN_.
// The doc tags make the reference; a secret tag keeps a value from being shown.
type Settings struct {
	General   General   `title:"All services"`
	NATS      NATS      `title:"NATS"`
	Store     Store     `title:"Store"`
	Frontier  Frontier  `title:"Frontier"`
	Policy    Policy    `title:"Policy (read by the frontier)"`
	API       API       `title:"API"`
	Worker    Worker    `title:"Worker"`
	Documents Documents `title:"Documents (read by workers)"`
	Browser   Browser   `title:"Browser (read by workers)"`
	Guard     Guard     `title:"URL guard (read by workers, and by the frontier for webhooks)"`
	Proxy     Proxy     `title:"Proxy (read by workers, and by the frontier for webhooks)"`
	ScanPool  ScanPool  `title:"Scan pool"`
	Commands  Commands  `title:"Commands"`
}

// General holds what every service reads.
type General struct {
	Listen          string   `env:"LISTEN" doc:"The HTTP address of a service. The frontier's default is 127.0.0.1:8787; without it a worker or scan pool serves no health or metrics."`
	LogLevel        string   `env:"LOG_LEVEL" doc:"debug, info, warn or error. Services default to info, which includes audit events; commands to warn."`
	SealKey         string   `env:"SEAL_KEY" secret:"true" doc:"At least 32 random characters, the same on frontiers and workers. Login headers and callers' webhooks need it; a local command makes one up."`
	MaxSecurityText run.Size `env:"MAX_SECURITY_TEXT" envDefault:"16MiB" doc:"The most text of one page that is scanned, the same on workers and scan pools. A page with more is CONTENT_TOO_LARGE."`
}

// NATS says how services reach each other.
type NATS struct {
	URL       string `env:"NATS_URL" doc:"The servers, separated by commas. The three service binaries need it."`
	User      string `env:"NATS_USER" doc:"The user name."`
	Password  string `env:"NATS_PASSWORD" secret:"true" doc:"The user's password."`
	CredsFile string `env:"NATS_CREDS_FILE" doc:"A credentials file with a user JWT and its key."`
	CAFile    string `env:"NATS_CA_FILE" doc:"The certificate authority of the servers."`
	CertFile  string `env:"NATS_CERT_FILE" doc:"A client certificate."`
	KeyFile   string `env:"NATS_KEY_FILE" doc:"The client certificate's key."`
	Replicas  int    `env:"NATS_REPLICAS" envDefault:"1" doc:"Copies of the job queue, the lease and the robots cache. Use 3 on a cluster."`
}

// Store says where runs are kept.
type Store struct {
	Dir          string `env:"STORE_DIR" doc:"The folder of the directory store. Commands default to ./baleen-runs, and --out sets it."`
	Endpoint     string `env:"S3_ENDPOINT" doc:"The URL of an S3 server. Credentials come from the usual AWS variables, files or web identity."`
	Region       string `env:"S3_REGION" doc:"The region. Defaults to the one in an Amazon endpoint's name, then AWS_REGION, then AWS_DEFAULT_REGION."`
	Prefix       string `env:"S3_PREFIX" envDefault:"baleen" doc:"The start of each bucket's name."`
	Bucket       string `env:"S3_BUCKET" doc:"Keep all runs under prefixes of this one bucket."`
	CAFile       string `env:"S3_CA_FILE" doc:"The certificate authority of the S3 server."`
	InstanceRole bool   `env:"S3_INSTANCE_ROLE" envDefault:"false" doc:"Also ask the cloud's metadata or container endpoint for credentials."`
}

// Frontier paces the fleet.
type Frontier struct {
	HostConcurrency int           `env:"HOST_CONCURRENCY" envDefault:"4" doc:"Requests at once to one host, for the whole fleet."`
	HostRPS         float64       `env:"HOST_RPS" envDefault:"10" doc:"Pages a second from one host, for the whole fleet. 0 is no limit."`
	RetryDelay      time.Duration `env:"RETRY_DELAY" envDefault:"1s" doc:"The wait before a page's second attempt. It doubles from there."`
	MaxRuns         int           `env:"MAX_RUNS" envDefault:"32" doc:"Crawls at once for each tenant."`
	URLMemory       run.Size      `env:"URL_MEMORY" envDefault:"384MiB" doc:"The memory for the URLs of all live crawls, at about 200 bytes each. One crawl gets three quarters at most."`
	RunLifetime     run.Duration  `env:"RUN_LIFETIME" doc:"How long a run is kept after its end, such as 30d, unless it asks otherwise. Unset keeps runs."`
	MaxStale        run.Duration  `env:"MAX_STALE" envDefault:"7d" doc:"How long after its fetch a recrawl keeps the copy of a page that cannot be reached. 0 keeps none."`
}

// Policy turns findings into decisions. Critical and high findings and scanner failures always block.
type Policy struct {
	Medium       string `env:"INJECTION_MEDIUM" envDefault:"warn" doc:"What a MEDIUM finding does: block, warn or allow."`
	Low          string `env:"INJECTION_LOW" envDefault:"allow" doc:"What a LOW finding does: block, warn or allow."`
	WarnHandling string `env:"WARN_HANDLING" envDefault:"withhold" doc:"What becomes of a page with a warning: withhold (its flagged passages), store (it whole) or quarantine."`
}

// Worker bounds fetching.
type Worker struct {
	Slots          int           `env:"WORKER_SLOTS" envDefault:"64" doc:"Crawl jobs at once. A quarter as many again are kept for single pages."`
	BytesInFlight  run.Size      `env:"BYTES_IN_FLIGHT" envDefault:"64MiB" doc:"What a worker holds of bodies past their first MiB, and again of extracted text. Parse trees get four times as much. Documents get all of that again."`
	UserAgent      string        `env:"USER_AGENT" doc:"Defaults to Baleen/VERSION. Its product token picks the robots.txt group."`
	ConnectTimeout time.Duration `env:"CONNECT_TIMEOUT" envDefault:"5s" doc:"The time to connect."`
	RequestTimeout time.Duration `env:"REQUEST_TIMEOUT" envDefault:"20s" doc:"The time for a whole fetch, with its redirects."`
	MaxPageBytes   run.Size      `env:"MAX_PAGE_BYTES" envDefault:"10MiB" doc:"The largest page, after decompression."`
	MaxRedirects   int           `env:"MAX_REDIRECTS" envDefault:"5" doc:"Redirects followed for one page."`
	MaxLinks       int           `env:"MAX_LINKS" envDefault:"50000" doc:"Links taken from one page."`
	AllowDowngrade bool          `env:"ALLOW_REDIRECT_DOWNGRADE" envDefault:"false" doc:"Follow a redirect from https to http."`
	IgnoreRobots   bool          `env:"IGNORE_ROBOTS" envDefault:"false" doc:"Ignore robots.txt rules and Crawl-delay. Only for sites of your own."`
	ResolverURL    string        `env:"RESOLVER_URL" secret:"true" doc:"An HTTP endpoint that may suggest another address for each page."`
	RawDir         string        `env:"RAW_DIR" doc:"A folder named private-audit, outside the store, that keeps the raw bytes and scanned text of every page, blocked ones too."`
}

// Documents bounds PDF and Office files, and the processes that read them.
type Documents struct {
	MaxBytes  run.Size      `env:"MAX_DOCUMENT_BYTES" envDefault:"100MiB" doc:"The largest PDF or Office file."`
	MaxPages  int           `env:"MAX_DOCUMENT_PAGES" envDefault:"5000" doc:"The most pages, slides or sheets in one file."`
	Processes int           `env:"CONVERTER_PROCESSES" envDefault:"2" doc:"Documents of crawls that are read at once. Half as many again, rounded up, are kept for single pages."`
	Timeout   time.Duration `env:"CONVERTER_TIMEOUT" envDefault:"5m" doc:"The time to read one document, from when a process gets it."`
	Memory    run.Size      `env:"CONVERTER_MEMORY" envDefault:"768MiB" doc:"The resident memory at which a converter process is killed."`
}

// Guard opens and closes addresses.
type Guard struct {
	AllowCIDRs  []string `env:"ALLOW_CIDRS" doc:"Private ranges to open to runs whose seed lies inside them. Metadata addresses and the fleet's own services stay closed."`
	BlockHosts  []string `env:"BLOCK_HOSTS" doc:"Hosts to refuse, with their subdomains."`
	BlockCIDRs  []string `env:"BLOCK_CIDRS" doc:"Ranges to refuse."`
	OwnServices []string `env:"OWN_SERVICES" doc:"host:port of further services of the fleet, such as a standby frontier or a load balancer. They stay closed."`
}

// ScanPool chooses the scanners.
type ScanPool struct {
	Scanners  []string      `env:"SCANNER" envDefault:"bundled" doc:"The scanners, separated by commas: bundled, or a program. The strictest verdict wins."`
	Timeout   time.Duration `env:"SCANNER_TIMEOUT" envDefault:"10s" doc:"The time to scan each 2 MiB begun, from when a process gets the text."`
	RuleFiles []string      `env:"SCANNER_RULES" doc:"Rule files that the bundled scanner adds to its own."`
	Processes int           `env:"SCANNER_PROCESSES" envDefault:"0" doc:"Scans at once. 0 is one for each core."`
}

// Commands says which runs the baleen command works on.
type Commands struct {
	Server string `env:"SERVER" doc:"The URL of a frontier. Commands are then its clients, with BALEEN_API_TOKEN or else BALEEN_VIEWER_TOKEN. --server sets it, and --out overrides it."`
	Tenant string `env:"TENANT" doc:"The tenant whose runs a command works on. --tenant sets it."`
}

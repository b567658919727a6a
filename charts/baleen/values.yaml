# The image that the repository's Dockerfile builds. None is published: push yours, and name it here.
image:
  repository: baleen
  tag: ""  # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A Secret to use in place of the generated one. Needed where the chart is rendered without
# a cluster, as by Argo CD. docs/kubernetes.md lists its keys.
existingSecret: ""

# BALEEN_ variables of all three services. `baleen config` lists them.
settings: {}

# The default tenant's collections, by name, as in docs/collections.md. Taking one out here does not remove it.
#   docs: {url: "https://docs.example.com/", every: 24h}
collections: {}

# Frontier, worker and scanpool also take settings, extraEnv, extraVolumes and extraVolumeMounts.
# They, nats and seaweedfs take podAnnotations, podLabels, nodeSelector, tolerations, affinity and priorityClassName.
frontier:
  # One leads. The others serve the API and stand by.
  replicas: 2
  # The limit fits BALEEN_URL_MEMORY at its default of 384MiB. Raise both by the same amount.
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  service:
    type: ClusterIP
    annotations: {}
  # A Secret of your own, with a person's token for review under the key reviewer-token. Never give it to an agent.
  reviewerSecret: ""
  # For a cloud's web identity, such as eks.amazonaws.com/role-arn.
  serviceAccountAnnotations: {}

worker:
  replicas: 2
  # The limit fits BALEEN_BYTES_IN_FLIGHT and three converters at their defaults. With less, large files can kill a worker.
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 4Gi}
  autoscaling:
    mode: none  # none, hpa or keda
    minReplicas: 2
    maxReplicas: 16
    # hpa: the share of the CPU request to aim at.
    cpuPercent: 75
    # keda: a replica for so many jobs that wait, or for so many in hand, whichever gives more.
    jobsReadyPerReplica: 16
    inHandPerReplica: 48

# Workers with a browser, which take only the pages that need one. They take a worker's other values, such as
# settings, and use its NATS user and its network rules.
renderer:
  enabled: false
  # The Dockerfile's target "browser". The tag is that of the other image.
  imageRepository: baleen-browser
  # Chromium's sandbox needs user namespaces, which RuntimeDefault forbids. Name a profile that allows them, or a
  # runtime class that is a sandbox itself. See docs/kubernetes.md.
  seccompProfile: {type: RuntimeDefault}
  runtimeClassName: ""
  sandbox: true
  replicas: 2
  # Crawl pages at once. One more browser is for single pages.
  slots: 2
  # The limit fits a worker, and three browsers at BALEEN_BROWSER_MEMORY.
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 7Gi}
  autoscaling:
    mode: none
    minReplicas: 1
    maxReplicas: 16
    cpuPercent: 75
    jobsReadyPerReplica: 4
    inHandPerReplica: 2

scanpool:
  replicas: 2
  # Each process has memory of its own, so their number must not follow the node's cores.
  processes: 2
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 1Gi}
  autoscaling:
    mode: none
    minReplicas: 2
    maxReplicas: 8
    cpuPercent: 75
    jobsReadyPerReplica: 64
    inHandPerReplica: 4

nats:
  # Your own servers, separated by commas. Empty runs NATS in this release.
  url: ""
  # The servers to run, and the copies of each stream. With your own servers, only the latter.
  replicas: 3
  # With your own servers: a Secret with frontier.creds, worker.creds and scanpool.creds, in place of passwords.
  credentialsSecret: ""
  tls:
    caSecret: ""  # ca.crt: the servers' authority
    clientSecret: ""  # tls.crt and tls.key that the services present. The included servers then demand them.
    serverSecret: ""  # tls.crt and tls.key of the included servers
  image: nats:2.15.3-alpine
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}

s3:
  # Your own store. Empty runs SeaweedFS in this release.
  endpoint: ""
  region: ""
  prefix: baleen
  # Keeps all runs in this one bucket. Empty makes a bucket for each run.
  bucket: ""
  caSecret: ""  # ca.crt: the store's authority
  # With your own store, at most one of these. With neither, the frontier uses its service account's web identity.
  keysSecret: ""  # AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY
  credentialsFileSecret: ""  # credentials: an AWS credentials file

seaweedfs:
  image: chrislusf/seaweedfs:4.18
  # The tenant whose accepted pages the agents' keys can read.
  agentsTenant: default
  tlsSecret: ""  # tls.crt and tls.key. The S3 port then speaks only HTTPS.
  storage:
    size: 20Gi
    className: ""  # the cluster's default
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}

# The way out for pages and webhooks, where the network has no other. See docs/proxy.md.
proxy:
  url: ""  # such as http://proxy.example:3128
  credentialsSecret: ""  # username and password
  exceptions: []  # names, addresses and ranges that are reached directly
  sendNames: false  # the proxy resolves names, and must then refuse private addresses itself

# The user and group of all pods. null leaves them to the cluster, as OpenShift needs.
runAs: 65532

networkPolicy:
  enabled: true
  # Peers that may connect. An empty list is nobody.
  apiFrom: [{podSelector: {}}]
  agentsFrom: [{podSelector: {}}]  # to the included store's S3 port
  metricsFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  # Peers that answer DNS.
  dnsTo:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
  # Egress rules.
  natsEgress: []  # to your own NATS
  proxyEgress: []  # to the proxy. With one, workers no longer reach the Internet directly
  frontierEgress: []  # to your own store, STS, webhooks and OIDC
  workerEgress: []  # beside the Internet, such as the ranges in BALEEN_ALLOW_CIDRS

monitoring:
  # These two need the Prometheus Operator. The alerts and KEDA's queries need the PodMonitor.
  podMonitor: false
  alerts: false
  # Labels by which your Prometheus selects them.
  labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Where KEDA asks.
  prometheusURL: ""

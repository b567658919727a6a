# Autoscaling on CPU, and every way to add to a pod.
existingSecret: mine
image: {repository: registry.example/baleen, tag: "1"}
imagePullSecrets: [{name: pull}]
runAs: null
settings: {BALEEN_LOG_LEVEL: debug, BALEEN_OWN_SERVICES: "db.example:5432"}
frontier:
  settings: {BALEEN_HOST_RPS: 0.5}
  service: {type: LoadBalancer, annotations: {a: b}}
worker:
  autoscaling: {mode: hpa}
  resources: {limits: {memory: 2.5Gi}}
  settings: {BALEEN_MAX_LINKS: 2000000, BALEEN_IGNORE_ROBOTS: false, BALEEN_USER_AGENT: 'Bot/1 (a: "b") $(GOMEMLIMIT)', BALEEN_LOG_LEVEL: warn}
  podAnnotations: {a: b}
  podLabels: {team: crawl}
  nodeSelector: {pool: crawl}
  tolerations: [{key: spot, operator: Exists}]
  affinity: {nodeAffinity: {}}
  priorityClassName: low
scanpool:
  autoscaling: {mode: hpa}
  extraEnv: [{name: TZ, value: UTC}]
  extraVolumes: [{name: rules, configMap: {name: rules}}]
  extraVolumeMounts: [{name: rules, mountPath: /rules}]
seaweedfs:
  storage: {size: 1Ti, className: fast}
networkPolicy:
  apiFrom: []
  agentsFrom: []
  metricsFrom: []
  workerEgress: [{to: [{ipBlock: {cidr: 10.9.0.0/16}}]}]

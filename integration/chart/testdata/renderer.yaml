renderer:
  enabled: true
  runtimeClassName: gvisor
  autoscaling: {mode: keda}
monitoring:
  podMonitor: true
  prometheusURL: http://prometheus.monitoring:9090

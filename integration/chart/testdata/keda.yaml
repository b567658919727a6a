worker: {autoscaling: {mode: keda}}
scanpool: {autoscaling: {mode: keda}}
monitoring: {podMonitor: true, alerts: true, dashboard: true, labels: {release: prometheus}, prometheusURL: "http://prometheus.monitoring.svc:9090"}
networkPolicy: {enabled: false}

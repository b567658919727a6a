{{- define "baleen.natsTLS" -}}
cert_file: "/etc/nats/tls.crt"
key_file: "/etc/nats/tls.key"
ca_file: "/etc/nats/ca.crt"
timeout: 10
{{- end }}

{{/* The included servers' files, as a ConfigMap's data. */}}
{{- define "baleen.natsConfig" -}}
{{- $tls := .Values.nats.tls -}}
users.conf: | {{- .Files.Get "files/nats-users.conf" | trim | nindent 2 }}
nats.conf: |
  listen: "0.0.0.0:4222"
  http: "0.0.0.0:8222"
  include users.conf
  # Every stream is in memory. The folder holds only the cluster's list of them, which the frontier can make anew.
  jetstream {
    store_dir: "/var/lib/nats"
    max_memory_store: 512MB
  }
  {{- if $tls.serverSecret }}
  tls {
    {{- include "baleen.natsTLS" . | nindent 4 }}
    verify: {{ not (empty $tls.clientSecret) }}
  }
  {{- end }}
  {{- if gt (int .Values.nats.replicas) 1 }}
  cluster {
    name: baleen
    listen: "0.0.0.0:6222"
    no_advertise: true
    routes: $ROUTES
    authorization {
      user: route
      password: $ROUTE_PASSWORD
      timeout: 10
    }
    {{- if $tls.serverSecret }}
    tls {
      {{- include "baleen.natsTLS" . | nindent 6 }}
    }
    {{- end }}
  }
  {{- end }}
{{- end }}

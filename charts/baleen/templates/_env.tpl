{{/* The settings that the chart works out for a service, as a map. Empty ones are left out later. */}}
{{- define "baleen.ownSettings" -}}
{{- $nats := .root.Values.nats }}{{ $s3 := .root.Values.s3 -}}
BALEEN_LISTEN: 0.0.0.0:8787
BALEEN_NATS_URL: {{ include "baleen.natsURL" .root | quote }}
BALEEN_NATS_USER: {{ if not $nats.credentialsSecret }}{{ include "baleen.program" . }}{{ end }}
BALEEN_NATS_CREDS_FILE: {{ if $nats.credentialsSecret }}/etc/baleen/nats.creds{{ end }}
BALEEN_NATS_CA_FILE: {{ if $nats.tls.caSecret }}/etc/baleen/nats-ca.crt{{ end }}
BALEEN_NATS_CERT_FILE: {{ if $nats.tls.clientSecret }}/etc/baleen/nats.crt{{ end }}
BALEEN_NATS_KEY_FILE: {{ if $nats.tls.clientSecret }}/etc/baleen/nats.key{{ end }}
{{- if ne .name "scanpool" }}
BALEEN_PROXY: {{ .root.Values.proxy.url | quote }}
BALEEN_NO_PROXY: {{ join "," .root.Values.proxy.exceptions | quote }}
BALEEN_PROXY_SEND_NAMES: {{ .root.Values.proxy.sendNames }}
{{- end }}
{{- if eq .name "frontier" }}
BALEEN_SHUTDOWN_DELAY: 5s
BALEEN_COLLECTIONS_FILE: {{ if .root.Values.collections }}/etc/baleen/collections.yaml{{ end }}
BALEEN_NATS_REPLICAS: {{ $nats.replicas }}
BALEEN_S3_ENDPOINT: {{ include "baleen.s3Endpoint" .root | quote }}
BALEEN_S3_REGION: {{ $s3.region | quote }}
BALEEN_S3_PREFIX: {{ $s3.prefix | quote }}
BALEEN_S3_BUCKET: {{ $s3.bucket | quote }}
BALEEN_S3_CA_FILE: {{ if $s3.caSecret }}/etc/baleen/s3-ca.crt{{ end }}
AWS_SHARED_CREDENTIALS_FILE: {{ if $s3.credentialsFileSecret }}/etc/baleen/aws-credentials{{ end }}
{{- else if eq .name "renderer" }}
BALEEN_RENDER_ONLY: "true"
BALEEN_BROWSER_SLOTS: {{ .root.Values.renderer.slots }}
BALEEN_BROWSER_SANDBOX: {{ quote .root.Values.renderer.sandbox }}
{{- else if eq .name "scanpool" }}
BALEEN_SCANNER_PROCESSES: {{ .root.Values.scanpool.processes }}
{{- end }}
{{- end }}

{{/* The files that those settings name. A pod gets only its own key of a Secret. */}}
{{- define "baleen.files" -}}
{{- $nats := .root.Values.nats }}{{ $s3 := .root.Values.s3 -}}
{{- include "baleen.file" (list $nats.credentialsSecret (print (include "baleen.program" .) ".creds") "nats.creds") }}
{{- include "baleen.file" (list $nats.tls.caSecret "ca.crt" "nats-ca.crt") }}
{{- include "baleen.file" (list $nats.tls.clientSecret "tls.crt" "nats.crt") }}
{{- include "baleen.file" (list $nats.tls.clientSecret "tls.key" "nats.key") }}
{{- if eq .name "frontier" }}
{{- include "baleen.file" (list $s3.caSecret "ca.crt" "s3-ca.crt") }}
{{- include "baleen.file" (list $s3.credentialsFileSecret "credentials" "aws-credentials") }}
{{- if .root.Values.collections }}
- configMap: {name: {{ include "baleen.name" .root }}-frontier}
{{- end }}
{{- end }}
{{- end }}

{{/* What BALEEN_ALLOW_CIDRS must never open. */}}
{{- define "baleen.ownServices" -}}
{{- $store := urlParse (include "baleen.s3Endpoint" .) -}}
{{ include "baleen.host" (dict "root" . "name" "frontier") }}:8787,{{ $store.host }}
{{- if not (regexMatch ":[0-9]+$" $store.host) }}:{{ ternary 443 80 (eq $store.scheme "https") }}{{ end }}
{{- if not .Values.nats.url }}
{{- range list 4222 6222 8222 }},{{ include "baleen.host" (dict "root" $ "name" "nats-peers") }}:{{ . }}{{ end }}
{{- end }}
{{- end }}

{{/* A service's environment. */}}
{{- define "baleen.env" -}}
{{- $ := .root }}{{ $own := get $.Values .name -}}
{{- $settings := mergeOverwrite (deepCopy ($.Values.settings | default dict)) ($own.settings | default dict) -}}
{{- range $name, $value := include "baleen.ownSettings" . | fromYaml }}
  {{- if hasKey $settings $name }}{{ fail (print $name " comes from the chart's own values: take it out of settings") }}{{ end }}
  {{- if $value }}{{ $_ := set $settings $name $value }}{{ end }}
{{- end }}
{{- if ne .name "scanpool" }}
  {{- $_ := set $settings "BALEEN_OWN_SERVICES" (list (include "baleen.ownServices" $) $settings.BALEEN_OWN_SERVICES | compact | join ",") }}
{{- end }}
{{- $secrets := dict }}
{{- if not $.Values.nats.credentialsSecret }}{{ $_ := set $secrets "BALEEN_NATS_PASSWORD" (print "nats-" (include "baleen.program" .) "-password") }}{{ end }}
{{- if ne .name "scanpool" }}{{ $_ := set $secrets "BALEEN_SEAL_KEY" "seal-key" }}{{ end }}
{{- if eq .name "frontier" }}
  {{- $secrets = merge $secrets (dict "BALEEN_API_TOKEN" "api-token" "BALEEN_VIEWER_TOKEN" "viewer-token" "BALEEN_SESSION_SECRET" "session-secret") }}
  {{- if not $.Values.s3.endpoint }}
    {{- $secrets = merge $secrets (dict "AWS_ACCESS_KEY_ID" "s3-access-key" "AWS_SECRET_ACCESS_KEY" "s3-secret-key") }}
  {{- end }}
{{- end -}}
- {{ include "baleen.memoryEnv" . }}
{{- range $name, $value := $settings }}
{{- if hasKey $secrets $name }}{{ fail (print $name " comes from a Secret: take it out of settings, and see existingSecret") }}{{ end }}
{{- if eq $name "BALEEN_REVIEWER_TOKEN" }}{{ fail (print $name " comes from a Secret: take it out of settings, and see frontier.reviewerSecret") }}{{ end }}
{{- /* toJson keeps a big number from becoming 1e+06, and $$ is how Kubernetes spells $. */}}
- {name: {{ $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | replace "$" "$$" | toJson }}}
{{- end }}
{{- range $name, $key := $secrets }}
- {{ include "baleen.secretEnv" (list $ $name $key) }}
{{- end }}
{{- if and (eq .name "frontier") $.Values.s3.keysSecret }}
{{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
- {name: {{ . }}, valueFrom: {secretKeyRef: {name: {{ $.Values.s3.keysSecret | quote }}, key: {{ . }}}}}
{{- end }}
{{- end }}
{{- if and (eq .name "frontier") $own.reviewerSecret }}
- {name: BALEEN_REVIEWER_TOKEN, valueFrom: {secretKeyRef: {name: {{ $own.reviewerSecret | quote }}, key: reviewer-token}}}
{{- end }}
{{- if and (ne .name "scanpool") $.Values.proxy.credentialsSecret }}
{{- range $name, $key := dict "BALEEN_PROXY_USER" "username" "BALEEN_PROXY_PASSWORD" "password" }}
- {name: {{ $name }}, valueFrom: {secretKeyRef: {name: {{ $.Values.proxy.credentialsSecret | quote }}, key: {{ $key }}}}}
{{- end }}
{{- end }}
{{- with $own.extraEnv }}{{ toYaml . | nindent 0 }}{{ end }}
{{- end }}

{{- /* A rule. It takes (list "from"|"to" PEERS PORT), and is empty without peers, where Kubernetes would allow everyone. */}}
{{- define "baleen.rule" }}
{{- if index . 1 }}
- {{ first . }}: {{- toYaml (index . 1) | nindent 4 }}
  ports: [{port: {{ last . }}}{{ if eq (last .) 53 }}, {port: 53, protocol: UDP}{{ end }}]
{{- end }}
{{- end }}

{{- $net := .Values.networkPolicy }}
{{- if $net.enabled }}
{{- $pods := dict "services" (list (dict "podSelector" (include "baleen.services" . | fromYaml))) }}
{{- range list "frontier" "nats" "seaweedfs" }}
  {{- $_ := set $pods . (list (dict "podSelector" (dict "matchLabels" (include "baleen.selector" (dict "root" $ "name" .) | fromYaml)))) }}
{{- end }}
{{- $names := list "frontier" "worker" "scanpool" }}
{{- if .Values.renderer.enabled }}{{ $names = append $names "renderer" }}{{ end }}
{{- if not .Values.nats.url }}{{ $names = append $names "nats" }}{{ end }}
{{- if not .Values.s3.endpoint }}{{ $names = append $names "seaweedfs" }}{{ end }}
{{- range $name := $names }}
{{- $this := dict "root" $ "name" $name }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "baleen.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if eq $name "seaweedfs" }}
  ingress:
    {{- include "baleen.rule" (list "from" $pods.frontier 8333) | indent 4 }}
    {{- include "baleen.rule" (list "from" $net.agentsFrom 8333) | indent 4 }}
  {{- else if eq $name "nats" }}
  ingress:
    {{- include "baleen.rule" (list "from" $pods.services 4222) | indent 4 }}
    {{- include "baleen.rule" (list "from" $pods.nats 6222) | indent 4 }}
  egress:
    {{- include "baleen.rule" (list "to" $net.dnsTo 53) | indent 4 }}
    {{- include "baleen.rule" (list "to" $pods.nats 6222) | indent 4 }}
  {{- else }}
  ingress:
    {{- include "baleen.rule" (list "from" $net.metricsFrom 8787) | indent 4 }}
    {{- if eq $name "frontier" }}{{ include "baleen.rule" (list "from" $net.apiFrom 8787) | indent 4 }}{{ end }}
  egress:
    {{- include "baleen.rule" (list "to" $net.dnsTo 53) | indent 4 }}
    {{- if $.Values.nats.url }}
    {{- toYaml $net.natsEgress | nindent 4 }}
    {{- else }}
    {{- include "baleen.rule" (list "to" $pods.nats 4222) | indent 4 }}
    {{- end }}
    {{- if and $.Values.proxy.url (ne $name "scanpool") }}{{ toYaml $net.proxyEgress | nindent 4 }}{{ end }}
    {{- if eq $name "frontier" }}
    {{- if not $.Values.s3.endpoint }}{{ include "baleen.rule" (list "to" $pods.seaweedfs 8333) | indent 4 }}{{ end }}
    {{- with $net.frontierEgress }}{{ toYaml . | nindent 4 }}{{ end }}
    {{- else if ne $name "scanpool" }}
    {{- if not $.Values.proxy.url }}
    - ports: [{protocol: TCP}]
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            # Private, shared, link-local and reserved ranges, and Azure's platform address.
            except: [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 168.63.129.16/32, 169.254.0.0/16,
                     172.16.0.0/12, 192.0.0.0/24, 192.168.0.0/16, 198.18.0.0/15, 224.0.0.0/3]
        - ipBlock: {cidr: "2000::/3"}
    {{- end }}
    {{- with $net.workerEgress }}{{ toYaml . | nindent 4 }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

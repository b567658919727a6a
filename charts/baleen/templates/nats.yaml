{{- if not .Values.nats.url }}
{{- $this := dict "root" . "name" "nats" }}{{ $name := print (include "baleen.name" .) "-nats" }}
{{- $nats := .Values.nats }}{{ $config := include "baleen.natsConfig" . }}
{{- $routes := list }}
{{- range until (int $nats.replicas) }}
  {{- $routes = append $routes (printf "nats://route:$(ROUTE_SECRET)@%s-%d.%s:6222" $name . (include "baleen.host" (dict "root" $ "name" "nats-peers"))) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
data: {{- $config | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "baleen.selector" $this | nindent 4 }}
  ports: [{name: client, port: 4222, targetPort: client, appProtocol: tcp}]
---
apiVersion: v1
kind: Service
metadata: {{- include "baleen.metadata" (dict "root" . "name" "nats" "suffix" "peers") | nindent 2 }}
spec:
  clusterIP: None
  # The servers must find each other before any of them is ready.
  publishNotReadyAddresses: true
  selector: {{- include "baleen.selector" $this | nindent 4 }}
  ports: [{name: cluster, port: 6222, targetPort: cluster, appProtocol: tcp}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ $name }}-peers
  replicas: {{ $nats.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "baleen.selector" $this | nindent 6 }}
  template:
    {{- include "baleen.pod" (dict "root" . "name" "nats" "annotations" (dict "checksum/config" (sha256sum $config))) | nindent 4 }}
      containers:
        - {{ include "baleen.container" $this | indent 10 | trim }}
          image: {{ $nats.image | quote }}
          command: [nats-server, --config, /etc/nats/nats.conf, --name, $(POD_NAME)]
          env:
            - {{ include "baleen.memoryEnv" $this }}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            {{- range list "frontier" "worker" "scanpool" "route" }}
            - {{ include "baleen.secretEnv" (list $ (print (upper .) "_SECRET") (print "nats-" . "-password")) }}
            {{- /* Unquoted, a password that starts with a digit would be read as a number. */}}
            - {name: {{ upper . }}_PASSWORD, value: "'$({{ upper . }}_SECRET)'"}
            {{- end }}
            - {name: ROUTES, value: {{ toJson $routes | quote }}}
          ports:
            - {name: client, containerPort: 4222}
            - {name: cluster, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          # A server has started once it has caught up on every stream, so a rollout never takes a second copy away.
          startupProbe: {httpGet: {path: /healthz, port: monitor}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 300}
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: "/healthz?js-server-only=true", port: monitor}, periodSeconds: 5, timeoutSeconds: 5}
          volumeMounts:
            - {name: config, mountPath: /etc/nats, readOnly: true}
            - {name: state, mountPath: /var/lib/nats}
      volumes:
        - {name: state, emptyDir: {}}
        - name: config
          projected:
            sources:
              - configMap: {name: {{ $name }}}
              {{- include "baleen.file" (list $nats.tls.caSecret "ca.crt" "ca.crt") | indent 14 }}
              {{- include "baleen.file" (list $nats.tls.serverSecret "tls.crt" "tls.crt") | indent 14 }}
              {{- include "baleen.file" (list $nats.tls.serverSecret "tls.key" "tls.key") | indent 14 }}
{{- end }}

{{- $name := include "gybe.name" . }}
{{- range $command, $component := include "gybe.components" . | fromYaml }}
{{- range $index, $port := $component.ports }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}{{ if ne $port "api" }}-{{ $port }}{{ end }}
  labels:
    {{- include "gybe.labels" $ | nindent 4 }}
    {{- /* Each port of `gybe serve` has the same metrics, so only one is scraped. */}}
    {{- if eq $index 0 }}
    gybe/job: gybe-{{ ternary "api-server" $command (eq $port "api") }}
    {{- end }}
  {{- if eq $port "api" }}
  annotations: {{ toJson $.Values.service.annotations }}
  {{- end }}
spec:
  {{- if eq $port "api" }}
  type: {{ $.Values.service.type }}
  {{- else if eq $port "conductor" }}
  clusterIP: None
  {{- end }}
  selector:
    {{- include "gybe.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $command }}
  ports:
    - { name: {{ include "gybe.scheme" $ }}, port: {{ include "gybe.port" $port }}, targetPort: {{ $port }} }
{{- end }}
{{- end }}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.enabled needs ingress.host" .host | quote }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tlsSecret }}
  tls: [{ hosts: [{{ $host }}], secretName: {{ quote . }} }]
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { number: 9890 } } }
{{- end }}
{{- end }}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "gybe.selector" $ | nindent 6 }}
  policyTypes: [Ingress]
  # A rule with no peers would let everybody in.
  ingress:
    {{- with .api }}
    - { from: {{ toJson . }}, ports: [{ port: 9890 }] }
    {{- end }}
    {{- with .monitoring }}
    - { from: {{ toJson . }}, ports: [{ port: 9890 }, { port: 9891 }, { port: 9892 }] }
    {{- end }}
{{- end }}
{{- end }}

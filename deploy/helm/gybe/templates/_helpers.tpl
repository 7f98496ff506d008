{{/* It leaves room for the longest suffix within a Service's 63 characters. */}}
{{- define "gybe.name" -}}
{{- $release := .Release.Name -}}
{{- ternary $release (printf "%s-gybe" $release) (contains "gybe" $release) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "gybe.selector" -}}
app.kubernetes.io/name: gybe
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "gybe.labels" -}}
{{ include "gybe.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* It is empty where one `gybe serve` runs. */}}
{{- define "gybe.isSeparate" -}}
{{- if ne (empty .Values.database.existingSecret) (empty .Values.broker.existingSecret) -}}
{{- fail "database.existingSecret and broker.existingSecret go together: set both, or neither" -}}
{{- end -}}
{{- .Values.database.existingSecret -}}
{{- end -}}

{{/* By the command that each runs: its values, and its ports, of which the first is probed. */}}
{{- define "gybe.components" -}}
{{- if include "gybe.isSeparate" . -}}
api-server: { values: apiServer, ports: [api] }
alert-plugin: { values: alertPlugin, ports: [alerts] }
conductor: { values: conductor, ports: [conductor] }
{{- else -}}
serve: { values: serve, ports: [api, alerts] }
{{- end -}}
{{- end -}}

{{- define "gybe.port" -}}
{{- get (dict "api" 9890 "alerts" 9891 "conductor" 9892) . -}}
{{- end -}}

{{- define "gybe.scheme" -}}
{{- ternary "http" "https" (empty .Values.tls.existingSecret) -}}
{{- end -}}

{{- define "gybe.publicUrl" -}}
{{- if .Values.settings.publicUrl -}}
{{- .Values.settings.publicUrl -}}
{{- else if .Values.ingress.enabled -}}
{{- ternary "http" "https" (empty .Values.ingress.tlsSecret) }}://{{ .Values.ingress.host }}
{{- else -}}
{{- include "gybe.scheme" . }}://{{ include "gybe.name" . }}.{{ .Release.Namespace }}.svc:9890
{{- end -}}
{{- end -}}

{{- define "gybe.credentials" -}}
{{- .Values.existingSecret | default (printf "%s-credentials" (include "gybe.name" .)) -}}
{{- end -}}

{{/* Takes a variable's name, a Secret and its key. */}}
{{- define "gybe.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} }
{{- end -}}

{{/* What every Pod has, the migration's too. */}}
{{- define "gybe.pod" -}}
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $.Values $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "gybe.container" -}}
name: gybe
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end -}}

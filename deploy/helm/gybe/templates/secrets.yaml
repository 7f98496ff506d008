{{- range list "host" "apiPort" "alertPort" "conductorPort" "dataDir" "databaseUrl" "amqpUrl" "secretKey" "otherSecretKeys" "authTokens" "alertToken" "tlsCertificateFile" "tlsKeyFile" }}
{{- if hasKey $.Values.settings . }}
{{- fail (printf "settings.%s would have no effect, as the chart sets it. values.yaml has what to use" .) }}
{{- end }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "gybe.name" . }}-settings
  labels: {{- include "gybe.labels" . | nindent 4 }}
data:
  gybe.yaml: {{ toJson .Values.settings | b64enc }}
{{- if not .Values.existingSecret }}
{{- $name := include "gybe.credentials" . }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
---
# The database is useless without this key. So the Secret outlives the release, and is immutable:
# a tool that renders the chart without the cluster cannot replace it.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "gybe.selector" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
immutable: true
data:
  {{- range list "secret-key" "admin-token" "alert-token" }}
  {{ . }}: {{ get $stored . | default (randBytes 32 | sha256sum | b64enc) }}
  {{- end }}
{{- end }}

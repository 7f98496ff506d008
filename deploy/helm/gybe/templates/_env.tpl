{{/* The variables of every service. No credential is in a Pod's spec. */}}
{{- define "gybe.env" -}}
{{- $credentials := include "gybe.credentials" . -}}
- { name: GYBE_CONFIG, value: /etc/gybe/settings/gybe.yaml }
- { name: GYBE_HOST, value: 0.0.0.0 }
- { name: GYBE_DATA_DIR, value: /var/lib/gybe }
- { name: GYBE_PUBLIC_URL, value: {{ include "gybe.publicUrl" . | quote }} }
{{ include "gybe.fromSecret" (list "GYBE_SECRET_KEY" $credentials "secret-key") }}
- name: GYBE_OTHER_SECRET_KEYS
  valueFrom:
    secretKeyRef: { name: {{ $credentials | quote }}, key: other-secret-keys, optional: true }
{{ include "gybe.fromSecret" (list "GYBE_ALERT_TOKEN" $credentials "alert-token") }}
{{- $admin := dict "role" "admin" "project" (.Values.settings.adminProject | default "admin") "existingSecret" $credentials "key" "admin-token" }}
{{- $callers := merge (deepCopy .Values.authTokens) (dict "admin" $admin) }}
{{- $names := keys $callers | sortAlpha }}
{{- range $index, $name := $names }}
{{- $caller := get $callers $name }}
{{ include "gybe.fromSecret" (list (printf "TOKEN_%d" $index) $caller.existingSecret ($caller.key | default "token")) }}
{{- end }}
{{- /* The kubelet puts the tokens in. A block scalar takes any character, and drops a final newline. */}}
- name: GYBE_AUTH_TOKENS
  value: |
    {{- range $index, $name := $names }}
    {{- $caller := get $callers $name }}
    {{ quote $name }}:
      role: {{ $caller.role }}
      project: {{ $caller.project | default "default" | quote }}
      token: |-
        $(TOKEN_{{ $index }})
    {{- end }}
{{- if include "gybe.isSeparate" . }}
{{ include "gybe.fromSecret" (list "GYBE_DATABASE_URL" .Values.database.existingSecret .Values.database.key) }}
{{ include "gybe.fromSecret" (list "GYBE_AMQP_URL" .Values.broker.existingSecret .Values.broker.key) }}
{{- end }}
{{- if .Values.tls.existingSecret }}
- { name: GYBE_TLS_CERTIFICATE_FILE, value: /etc/gybe/tls/tls.crt }
- { name: GYBE_TLS_KEY_FILE, value: /etc/gybe/tls/tls.key }
{{- end }}
{{- with .Values.env }}
{{ toYaml . }}
{{- end }}
{{- end -}}

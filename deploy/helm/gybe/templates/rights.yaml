{{- $name := include "gybe.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "gybe.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
{{- range .Values.namespaces }}
{{- if eq . $.Release.Namespace }}
{{- fail (printf "namespaces lists %s, where Gybe itself runs. Any package could then read its secret key" .) }}
{{- end }}
{{- /* Two releases of one name, in different namespaces, may list the same one. */}}
{{- $role := printf "%s:%s" $.Release.Namespace $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ quote $role }}
  namespace: {{ quote . }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
rules: {{ concat ($.Files.Get "files/rights.yaml" | fromYamlArray) $.Values.extraRules | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ quote $role }}
  namespace: {{ quote . }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ quote $role }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }} }
{{- end }}

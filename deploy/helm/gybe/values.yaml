# docs/how-to/run-on-kubernetes.md goes through these.

image:
  repository: gybe
  # The chart's appVersion, unless given. It may end in @sha256:….
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Any of Gybe's settings, but for the addresses, folders and credentials that the chart sets.
settings: {}

# The namespaces in which Gybe may manage CNFs. It gets no right anywhere else.
namespaces: []
# Further rules of its Role in each, for the other kinds that your packages have.
extraRules: []
serviceAccount:
  annotations: {}

# A Secret with the keys secret-key, admin-token and alert-token, and during a rotation
# other-secret-keys. Without one, the chart generates it once, which takes a real Helm.
existingSecret: ''
# More callers, by name: { role, project, existingSecret, key }.
authTokens: {}

# With a Secret that has each URL, the three services run in place of one `gybe serve`.
database:
  existingSecret: ''
  key: url
broker:
  existingSecret: ''
  key: url

# The volume of `gybe serve`. Without it, every restart loses everything.
persistence:
  enabled: true
  size: 10Gi
  storageClass: null
  existingClaim: ''

serve:
  resources:
    requests: { cpu: 250m, memory: 512Mi }
apiServer:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 256Mi }
conductor:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 512Mi }
alertPlugin:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 256Mi }

# Stops Gybe, and runs an idle Pod with its data and credentials, in which to restore a backup.
maintenance: false

service:
  type: ClusterIP
  annotations: {}

# A kubernetes.io/tls Secret to serve HTTPS with. A renewal needs no restart.
tls:
  existingSecret: ''

ingress:
  enabled: false
  host: ''
  className: ''
  annotations: {}
  # The Secret with the host's certificate.
  tlsSecret: ''

# Lets in only these NetworkPolicy peers. Outgoing calls are limited by the setting
# allowedDestinations.
networkPolicy:
  enabled: false
  # The NFVO, and the Ingress controller.
  api: [{ podSelector: {} }]
  # Prometheus and Alertmanager.
  monitoring:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }

# These two take the Prometheus Operator. The labels are those that it selects by.
serviceMonitor:
  enabled: false
  labels: {}
  # How Prometheus verifies Gybe's certificate, if it has one.
  tlsConfig: {}
prometheusRule:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels: { grafana_dashboard: '1' }

# These go to every Pod, the migration's too.
env: []
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''
# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }

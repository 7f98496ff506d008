# What Gybe may do in each of `namespaces`. It is what `gybe vim check` looks for there.
- apiGroups: ['']
  resources: [pods, configmaps, secrets, services, persistentvolumeclaims, serviceaccounts]
  verbs: &manage [get, list, watch, create, patch, delete]
- { apiGroups: [''], resources: [secrets], verbs: [update] }
- { apiGroups: [''], resources: [pods/eviction], verbs: [create] }
- { apiGroups: [''], resources: [events], verbs: [list] }
- apiGroups: [apps]
  resources: [deployments, statefulsets, daemonsets, replicasets]
  verbs: *manage
- apiGroups: [apps]
  resources: [deployments/scale, statefulsets/scale, replicasets/scale]
  verbs: [patch]
- { apiGroups: [batch], resources: [jobs, cronjobs], verbs: *manage }
- { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage }
- { apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: *manage }
- { apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: *manage }
- { apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: *manage }
- { apiGroups: [k8s.cni.cncf.io], resources: [network-attachment-definitions], verbs: *manage }
- { apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots], verbs: *manage }
- apiGroups: [monitoring.coreos.com]
  resources: [servicemonitors, podmonitors, prometheusrules]
  verbs: *manage

apiVersion: v2
name: gybe
description: A VNF manager (ETSI NFV SOL003) that deploys, scales and heals network functions
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'

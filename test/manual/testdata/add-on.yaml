# A made-up add-on with the parts of a real one. The tests put a name of their own in place of NAME.
---
apiVersion: v1
kind: Namespace
metadata:
  name: NAME
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: issuers.NAME.example.com
spec:
  group: NAME.example.com
  scope: Cluster
  names: {plural: issuers, kind: Issuer}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: NAME.example.com/v1
kind: Issuer
metadata:
  name: default
spec:
  lifetime: 90d
---
apiVersion: v1
kind: Secret
metadata: {name: authority, namespace: NAME}
stringData:
  key: the-add-ons-key
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: NAME}
spec:
  selector: {app: webhook}
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: webhook, namespace: NAME}
spec:
  selector:
    matchLabels: {app: webhook}
  template:
    metadata:
      labels: {app: webhook}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
      - name: webhook
        image: registry.k8s.io/pause:3.9
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: NAME
webhooks:
- name: NAME.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector:
    matchLabels: {checked-by: NAME}
  clientConfig:
    service: {name: webhook, namespace: NAME}
  rules:
  - {apiGroups: [NAME.example.com], apiVersions: [v1], operations: [CREATE], resources: [issuers]}

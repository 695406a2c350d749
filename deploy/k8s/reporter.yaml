apiVersion: apps/v1
kind: Deployment
metadata:
  name: reporter
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: reporter}
  template:
    metadata:
      labels: {app.kubernetes.io/name: reporter}
    spec:
      containers:
        - name: briefwire
          image: briefwire
          args: [worker, reporter]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: briefwire-model, optional: true}
          resources:
            requests: {cpu: 50m, memory: 416Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reporter
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: reporter}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: planner
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: planner}
  template:
    metadata:
      labels: {app.kubernetes.io/name: planner}
    spec:
      containers:
        - name: briefwire
          image: briefwire
          args: [worker, planner]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: briefwire-model, optional: true}
          resources:
            requests: {cpu: 50m, memory: 320Mi}
            limits: {memory: 768Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: planner
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: planner}

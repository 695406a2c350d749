apiVersion: apps/v1
kind: Deployment
metadata:
  name: scheduler
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: scheduler}
  template:
    metadata:
      labels: {app.kubernetes.io/name: scheduler}
    spec:
      containers:
        - name: briefwire
          image: briefwire
          args: [worker, scheduler]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: BRIEFWIRE_WEBHOOK_SECRET
              valueFrom:
                secretKeyRef: {name: briefwire, key: BRIEFWIRE_WEBHOOK_SECRET, optional: true}
          resources:
            requests: {cpu: 10m, memory: 96Mi}
            limits: {memory: 512Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scheduler
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: scheduler}

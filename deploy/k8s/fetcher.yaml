apiVersion: apps/v1
kind: Deployment
metadata:
  name: fetcher
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: fetcher}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fetcher}
    spec:
      containers:
        - name: briefwire
          image: briefwire
          args: [worker, fetcher]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: TAVILY_API_KEY
              valueFrom:
                secretKeyRef: {name: briefwire, key: TAVILY_API_KEY, optional: true}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 2Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fetcher
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: fetcher}

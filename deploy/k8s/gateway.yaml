apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway}
    spec:
      containers:
        - name: briefwire
          image: briefwire
          args: [serve, --host, 0.0.0.0, --port, "8000"]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: BRIEFWIRE_API_TOKEN
              valueFrom:
                secretKeyRef: {name: briefwire, key: BRIEFWIRE_API_TOKEN}
            - name: BRIEFWIRE_WEBHOOK_SECRET
              valueFrom:
                secretKeyRef: {name: briefwire, key: BRIEFWIRE_WEBHOOK_SECRET, optional: true}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 1Gi}
          lifecycle:
            # Requests still come until the Ingress has learnt that this pod is going.
            preStop: {exec: {command: [sleep, "5"]}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Has no pods. /metrics needs no token, so the Ingress sends it here and not to the gateway.
apiVersion: v1
kind: Service
metadata:
  name: nowhere
spec:
  ports:
    - {name: http, port: 80}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
spec:
  tls:
    - {hosts: [briefwire.example.com], secretName: briefwire-tls}
  rules:
    - host: briefwire.example.com
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend: {service: {name: nowhere, port: {name: http}}}
          - path: /
            pathType: Prefix
            backend: {service: {name: gateway, port: {name: http}}}

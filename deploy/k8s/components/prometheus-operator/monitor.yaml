apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: briefwire
  namespace: briefwire
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: service}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: 15s
      relabelings:
        - {action: replace, targetLabel: job, replacement: briefwire}

# Through Prometheus, because KEDA's own JetStream scaler adds the events that wait on a timer to
# the undelivered ones, and every run under way keeps a few of those.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: planner
  namespace: briefwire
spec:
  scaleTargetRef: {name: planner}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: sum(max by (handler) (briefwire_backlog{service="planner"}))
        threshold: "20"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: fetcher
  namespace: briefwire
spec:
  scaleTargetRef: {name: fetcher}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: sum(max by (handler) (briefwire_backlog{service="fetcher"}))
        threshold: "20"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: synthesizer
  namespace: briefwire
spec:
  scaleTargetRef: {name: synthesizer}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: sum(max by (handler) (briefwire_backlog{service="synthesizer"}))
        threshold: "20"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reporter
  namespace: briefwire
spec:
  scaleTargetRef: {name: reporter}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: sum(max by (handler) (briefwire_backlog{service="reporter"}))
        threshold: "4"
        ignoreNullValues: "false"

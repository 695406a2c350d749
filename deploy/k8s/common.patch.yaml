# What every service's Deployment has in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/component: service}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Above BRIEFWIRE_SHUTDOWN_TIMEOUT, in which a worker finishes what it has in hand.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: service}
          matchLabelKeys: [app.kubernetes.io/name]
      containers:
        - name: briefwire
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: briefwire, key: NATS_PASSWORD}}
            - name: BRIEFWIRE_NATS_URL
              value: nats://briefwire:$(NATS_PASSWORD)@nats:4222
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            # The gateway opens its port only once NATS is up.
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            periodSeconds: 15
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}

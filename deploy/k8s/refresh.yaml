# Refreshes every watch, or with `--watch ID` one. The scheduler already fires each on its own
# schedule, so this would pay twice: it is suspended until you want the cluster to decide.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: refresh
spec:
  suspend: true
  schedule: 0 6 * * 1
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 900
      template:
        metadata:
          labels: {app.kubernetes.io/name: refresh}
        spec:
          restartPolicy: OnFailure
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: briefwire
              image: briefwire
              # With the job's name as its id, a pod that is started again refreshes nothing twice.
              command: [python, /opt/briefwire/refresh.py, --id, $(JOB)]
              envFrom:
                - configMapRef: {name: settings}
              env:
                - name: JOB
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
                - name: NATS_PASSWORD
                  valueFrom: {secretKeyRef: {name: briefwire, key: NATS_PASSWORD}}
                - name: BRIEFWIRE_NATS_URL
                  value: nats://briefwire:$(NATS_PASSWORD)@nats:4222
              resources:
                requests: {cpu: 20m, memory: 96Mi}
                limits: {memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}

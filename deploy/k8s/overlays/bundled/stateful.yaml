# What Kafka and MinIO have in common.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # both would take KAFKA_PORT and MINIO_PORT for settings
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000  # the user of Kafka's image; MinIO runs as any
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}

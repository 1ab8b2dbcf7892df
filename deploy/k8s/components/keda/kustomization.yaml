# Scales each service on the lag of its consumer group. Needs KEDA, in the namespace `keda`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scalers.yaml, access.yaml]
patches:
  - target: {kind: ScaledObject}
    patch: |-
      - {op: add, path: /spec/minReplicaCount, value: 1}  # each service also answers calls
      - {op: add, path: /spec/maxReplicaCount, value: 12}  # the partitions of a topic
      - op: add
        path: /spec/advanced
        value: {horizontalPodAutoscalerConfig: {behavior: {scaleDown: {stabilizationWindowSeconds: 900}}}}
      - {op: add, path: /spec/triggers/0/type, value: kafka}
      - {op: add, path: /spec/triggers/0/authenticationRef, value: {name: kafka}}
      - {op: add, path: /spec/triggers/0/metadata/bootstrapServersFromEnv, value: GENDERLENS_KAFKA_BROKERS}
      - {op: add, path: /spec/triggers/0/metadata/offsetResetPolicy, value: earliest}
      - {op: add, path: /spec/triggers/0/metadata/lagThreshold, value: "2"}  # running tasks count

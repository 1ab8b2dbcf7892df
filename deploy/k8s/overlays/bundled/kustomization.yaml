# The services with a Kafka broker and a MinIO server of their own, one pod each.
namespace: genderlens
resources: [../../base, kafka.yaml, minio.yaml, network.yaml]
# components: [../../components/keda]
images:
  - {name: genderlens, newName: genderlens, newTag: local}  # where you pushed it
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - GENDERLENS_S3_ENDPOINT=minio:9000
      - GENDERLENS_KAFKA_BROKERS=kafka.genderlens.svc:9092  # KEDA calls from another namespace
      - KEDA_TLS=disable
  - name: kafka
    envs: [kafka.env]
    literals:
      - KAFKA_ADVERTISED_LISTENERS=PLAINTEXT://kafka.genderlens.svc:9092
patches:
  - {path: stateful.yaml, target: {kind: StatefulSet}}

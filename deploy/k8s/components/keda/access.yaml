# KEDA reaches Kafka as the services do, with values from their environment.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: kafka
spec:
  env:
    - {parameter: tls, name: KEDA_TLS}
    - {parameter: sasl, name: KEDA_SASL}
    - {parameter: username, name: GENDERLENS_KAFKA_USERNAME}
    - {parameter: password, name: GENDERLENS_KAFKA_PASSWORD}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kafka}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: keda}}
      ports: [{port: 9092}]

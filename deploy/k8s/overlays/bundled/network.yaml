apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-kafka-and-store
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: genderlens}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [kafka, minio]}]
      ports: [{port: 9092}, {port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-services
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [kafka, minio]}]
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: genderlens}}
      ports: [{port: 9092}, {port: 9000}]

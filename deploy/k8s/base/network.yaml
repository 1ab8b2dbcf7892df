# Nothing is allowed but DNS and what follows. An overlay opens the way to Kafka and the store.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-dns
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [genderlens, kafka, minio]}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clients-and-monitoring
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: genderlens}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {genderlens/client: "true"}}
      ports: [{port: grpc}]
    - from:
        - namespaceSelector: {matchLabels: {genderlens/monitoring: "true"}}
      ports: [{port: metrics}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wikipedia
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: genderlens, app.kubernetes.io/component: gender}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 443}]

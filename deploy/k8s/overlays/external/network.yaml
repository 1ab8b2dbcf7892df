# Set the ports of your store and brokers, and narrow it to their addresses with `to`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-kafka-and-store
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: genderlens}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}, {port: 9093}]

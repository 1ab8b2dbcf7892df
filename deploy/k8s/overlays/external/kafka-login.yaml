apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: service
          env:
            - name: GENDERLENS_KAFKA_USERNAME
              valueFrom:
                secretKeyRef: {name: genderlens, key: kafka-username}
            - name: GENDERLENS_KAFKA_PASSWORD
              valueFrom:
                secretKeyRef: {name: genderlens, key: kafka-password}

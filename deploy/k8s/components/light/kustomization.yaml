# For the services whose tasks are short and small. docs/operations.md has the measurements.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: 100m, memory: 384Mi}
          limits: {cpu: "1", memory: 1Gi}

# What the eight services have in common. Each folder of ../base makes one copy of it.
resources: [service.yaml]
labels:
  - {pairs: {app.kubernetes.io/name: genderlens}, includeSelectors: true}

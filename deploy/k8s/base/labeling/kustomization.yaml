resources: [../../service]
nameSuffix: -labeling
labels:
  - {pairs: {app.kubernetes.io/component: labeling}, includeSelectors: true}

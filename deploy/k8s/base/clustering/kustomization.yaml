resources: [../../service]
nameSuffix: -clustering
labels:
  - {pairs: {app.kubernetes.io/component: clustering}, includeSelectors: true}

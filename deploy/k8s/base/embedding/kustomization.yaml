resources: [../../service]
nameSuffix: -embedding
labels:
  - {pairs: {app.kubernetes.io/component: embedding}, includeSelectors: true}

resources: [../../service]
nameSuffix: -gender
labels:
  - {pairs: {app.kubernetes.io/component: gender}, includeSelectors: true}

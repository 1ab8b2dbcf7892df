resources: [../../service]
nameSuffix: -weat
labels:
  - {pairs: {app.kubernetes.io/component: weat}, includeSelectors: true}

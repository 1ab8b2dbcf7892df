resources: [../../service]
nameSuffix: -coordinator
labels:
  - {pairs: {app.kubernetes.io/component: coordinator}, includeSelectors: true}

resources: [../../service]
nameSuffix: -ingestion
labels:
  - {pairs: {app.kubernetes.io/component: ingestion}, includeSelectors: true}

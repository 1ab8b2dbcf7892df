resources: [../../service]
components: [../../components/light]
nameSuffix: -labeling
labels:
  - {pairs: {app.kubernetes.io/component: labeling}, includeSelectors: true}

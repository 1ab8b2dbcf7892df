resources: [../../service]
components: [../../components/light]
nameSuffix: -weat
labels:
  - {pairs: {app.kubernetes.io/component: weat}, includeSelectors: true}

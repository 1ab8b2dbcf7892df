resources: [../../service]
components: [../../components/light]
nameSuffix: -gender
labels:
  - {pairs: {app.kubernetes.io/component: gender}, includeSelectors: true}

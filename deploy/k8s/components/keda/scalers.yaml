apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: coordinator}
spec:
  scaleTargetRef: {name: genderlens-coordinator}
  triggers: [{metadata: {topic: genderlens.tasks.coordinator, consumerGroup: genderlens.tasks.coordinator}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: ingestion}
spec:
  scaleTargetRef: {name: genderlens-ingestion}
  triggers: [{metadata: {topic: genderlens.tasks.ingestion, consumerGroup: genderlens.tasks.ingestion}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: gender}
spec:
  scaleTargetRef: {name: genderlens-gender}
  triggers: [{metadata: {topic: genderlens.tasks.gender, consumerGroup: genderlens.tasks.gender}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: embedding}
spec:
  scaleTargetRef: {name: genderlens-embedding}
  triggers: [{metadata: {topic: genderlens.tasks.embedding, consumerGroup: genderlens.tasks.embedding}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: association}
spec:
  scaleTargetRef: {name: genderlens-association}
  triggers: [{metadata: {topic: genderlens.tasks.association, consumerGroup: genderlens.tasks.association}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: clustering}
spec:
  scaleTargetRef: {name: genderlens-clustering}
  triggers: [{metadata: {topic: genderlens.tasks.clustering, consumerGroup: genderlens.tasks.clustering}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: labeling}
spec:
  scaleTargetRef: {name: genderlens-labeling}
  triggers: [{metadata: {topic: genderlens.tasks.labeling, consumerGroup: genderlens.tasks.labeling}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: weat}
spec:
  scaleTargetRef: {name: genderlens-weat}
  triggers: [{metadata: {topic: genderlens.tasks.weat, consumerGroup: genderlens.tasks.weat}}]

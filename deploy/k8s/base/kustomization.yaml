resources:
  - coordinator
  - ingestion
  - gender
  - embedding
  - association
  - clustering
  - labeling
  - weat
  - namespace.yaml
  - network.yaml
configMapGenerator:
  - name: settings
    literals:
      - GENDERLENS_HOST=0.0.0.0
      - GENDERLENS_PORT=50051
      - GENDERLENS_METRICS_PORT=9464

global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: genderlens
    dns_sd_configs:  # Docker's DNS answers a service's name with the address of every replica
      - names: [coordinator, ingestion, gender, embedding, association, clustering, labeling, weat]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service

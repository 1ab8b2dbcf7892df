apiVersion: 1
providers:
  - name: genderlens
    options: {path: /etc/grafana/provisioning/dashboards}

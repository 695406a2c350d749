apiVersion: 1
providers:
  - name: briefwire
    options: {path: /etc/grafana/dashboards}

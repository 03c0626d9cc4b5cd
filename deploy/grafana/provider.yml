apiVersion: 1
providers:
  - name: shelfmatch
    type: file
    options:
      path: /etc/grafana/dashboards

apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: shelfmatch
spec:
  # Gives job="shelfmatch", which the alerts and the dashboard select.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: shelfmatch
  podMetricsEndpoints:
    - port: metrics
      interval: 10s

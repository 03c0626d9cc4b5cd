apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shelfmatch
spec:
  maxUnavailable: 1
  # Workers that wait for a catalog are not ready, and must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: shelfmatch

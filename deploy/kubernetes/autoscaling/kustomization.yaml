# Needs KEDA.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaled-object.yaml]
patches:
  # KEDA owns the number of replicas, and each `kubectl apply` would reset it.
  - target: {kind: Deployment, name: shelfmatch}
    patch: |-
      - {op: remove, path: /spec/replicas}

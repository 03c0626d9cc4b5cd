# The review page, reachable only inside the cluster. It needs the Secret `shelfmatch-review`, with a `password`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [deployment.yaml, service.yaml]
images:
  - name: shelfmatch
    newTag: 0.1.0

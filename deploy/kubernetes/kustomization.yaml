# Everything. On a cluster without the Prometheus Operator or KEDA, leave that component out.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
components: [monitoring, autoscaling]

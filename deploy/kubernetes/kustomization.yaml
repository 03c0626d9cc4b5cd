# The workers, monitored and scaled. Without the Prometheus Operator or KEDA, leave that component out.
# The review page is a further component, since it needs a password.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
components: [monitoring, autoscaling]

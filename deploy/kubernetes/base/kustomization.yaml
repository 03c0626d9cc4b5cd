# The workers. Kafka, Redis and the Secret in ../secret.example.yaml are yours to provide.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - disruption-budget.yaml
images:
  - name: shelfmatch
    newTag: 0.1.0
# The names of these carry a hash of their content, so that a change rolls the workers.
configMapGenerator:
  - name: shelfmatch-settings
    literals:
      - SHELFMATCH_KAFKA_BOOTSTRAP=kafka.kafka.svc:9092
      - SHELFMATCH_RULES=/etc/shelfmatch/rules.toml
  - name: shelfmatch-files
    files: [rules.toml]

apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: shelfmatch
spec:
  scaleTargetRef:
    name: shelfmatch
  # Never zero: the workers also keep Redis in step with the catalog. KEDA stops at one for each partition.
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    # The lag comes from Kafka itself, so it is right even when the workers are stuck.
    - type: kafka
      metadata:
        bootstrapServersFromEnv: SHELFMATCH_KAFKA_BOOTSTRAP
        # With SHELFMATCH_NAMESPACE set, both of these take its prefix.
        consumerGroup: shelfmatch-workers
        topic: listings
        # Waiting listings for each worker.
        lagThreshold: "200000"
        offsetResetPolicy: earliest
      authenticationRef:
        name: shelfmatch
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: shelfmatch
spec:
  secretTargetRef:
    - {parameter: sasl, name: shelfmatch, key: KEDA_SASL}
    - {parameter: tls, name: shelfmatch, key: KEDA_TLS}
    - {parameter: username, name: shelfmatch, key: SHELFMATCH_KAFKA_PROPERTY_SASL_USERNAME}
    - {parameter: password, name: shelfmatch, key: SHELFMATCH_KAFKA_PROPERTY_SASL_PASSWORD}

# The shape of the Secret that the workers and KEDA read. No kustomization includes this file:
# create the real one with your own tooling, and keep it out of version control.
apiVersion: v1
kind: Secret
metadata:
  name: shelfmatch
stringData:
  SHELFMATCH_REDIS_URL: rediss://:PASSWORD@redis:6379/0
  SHELFMATCH_KAFKA_PROPERTY_SECURITY_PROTOCOL: SASL_SSL
  SHELFMATCH_KAFKA_PROPERTY_SASL_MECHANISM: SCRAM-SHA-512
  SHELFMATCH_KAFKA_PROPERTY_SASL_USERNAME: shelfmatch
  SHELFMATCH_KAFKA_PROPERTY_SASL_PASSWORD: PASSWORD
  # The same choices in KEDA's words. For a cluster without them: `none` and `disable`.
  KEDA_SASL: scram_sha512
  KEDA_TLS: enable

"""The commands that talk to Kafka and Redis."""

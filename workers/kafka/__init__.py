"""Kafka clients, set up the one way that the guarantees need, and the topics."""

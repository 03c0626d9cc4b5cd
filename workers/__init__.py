"""What runs: the command line, the Kafka worker and its Redis cache."""

"""What a worker tells Prometheus and its platform about itself."""

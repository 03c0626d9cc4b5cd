"""Trains models. The worker never imports this."""

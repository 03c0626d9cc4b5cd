"""Finds the few products that are worth comparing with a listing."""

"""Asking the workers to answer a listing again. Only a partition's owner writes its answers."""

"""The commands with which people settle listings."""

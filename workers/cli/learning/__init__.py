"""The commands that learn one optional method each, and show what it learned."""

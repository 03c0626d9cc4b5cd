"""The catalog on its topic: loading a file into it, and following it in a worker."""

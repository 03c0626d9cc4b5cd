"""Ranks the catalog by likeness to a title or a product, for when there is no exact match."""

"""Each file format, read as a stream of rows with named fields."""

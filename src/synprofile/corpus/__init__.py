"""Authors, documents and labels, and a reader for each format."""

"""One reader for each source of posts."""

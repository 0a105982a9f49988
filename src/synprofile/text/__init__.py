"""Normalising, tokens, language and statistics of raw text."""

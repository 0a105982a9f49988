"""Syntactic and surface n-grams, weighting and chi-square selection."""

"""Measures, cross-validation and confidence intervals."""

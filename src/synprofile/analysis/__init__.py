"""Cohorts, comparing groups, and search."""

"""Learners, the Profiler, the Dater and their storage."""

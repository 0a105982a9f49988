"""Folds, SVMs, calibration and evidence, on arrays of numbers."""

"""The Profiler, telling people apart, and explanations."""

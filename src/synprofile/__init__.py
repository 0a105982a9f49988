"""Author profiling and document dating with syntactic n-grams."""

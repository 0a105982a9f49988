"""Truth tables, the kind of each label, and dates."""

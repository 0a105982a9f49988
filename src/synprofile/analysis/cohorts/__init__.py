"""What groups of authors are made of, and whether they differ. `cohort.py` tells the whole story."""

"""The format of model files, and its migrations."""

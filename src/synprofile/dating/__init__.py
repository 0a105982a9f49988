"""The Dater."""

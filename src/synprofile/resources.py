"""Where the bundled recipes, parsers and models are."""

from pathlib import Path


def bundled(*parts: str) -> Path:
    """A path under `configs/`, `parsers/` or `data/`: inside the package in a wheel, else in the checkout."""
    package = Path(__file__).parent
    root = package / "_bundled"
    return (root if root.is_dir() else package.parents[1]).joinpath(*parts)

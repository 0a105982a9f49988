"""Rebuild the concept tables: cluster the common words of four languages by meaning.

    pip install sentence-transformers wordfreq
    python data/concepts/build.py --checkpoint embeddings.npy

This downloads the embedding model from Hugging Face. Stored models count these concepts by number, so a
rebuilt table needs a new folder and a new feature kind; it can't replace this one.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
import wordfreq
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = ("en", "es", "it", "nl")
WORDS = 30_000
DIMENSIONS = 256
CLUSTERS = (512, 2048, 8192)


def embed(words: list[str], checkpoint: Path) -> np.ndarray:
    if not checkpoint.exists():
        from sentence_transformers import SentenceTransformer

        np.save(
            checkpoint, SentenceTransformer(ENCODER).encode(words, batch_size=256, show_progress_bar=True)
        )
    vectors = np.load(checkpoint)
    vectors -= vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Half-whitening stops the first few axes from deciding the clusters.
    return normalize(vectors @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25)


def cluster(vectors: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Spherical k-means, in which common words weigh more."""
    seeds = np.random.default_rng(count).choice(len(vectors), count, replace=False, p=weights / weights.sum())
    centres = vectors[seeds]
    for _ in range(5):
        nearest = np.concatenate([(part @ centres.T).argmax(axis=1) for part in np.array_split(vectors, 50)])
        members = csr_array((weights, (nearest, np.arange(len(vectors)))), shape=(count, len(vectors)))
        centres = normalize(members @ vectors).astype(np.float32)
    return nearest


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--checkpoint", type=Path, required=True, help="a .npy file for the embeddings")
    common = {
        lang: [word for word in wordfreq.top_n_list(lang, WORDS * 11 // 10) if word.isalpha()][:WORDS]
        for lang in LANGUAGES
    }
    words = sorted({word for listed in common.values() for word in listed})
    tables = [wordfreq.get_frequency_dict(lang) for lang in LANGUAGES]
    weights = np.array([sum(table.get(word, 0) for table in tables) for word in words]) ** 0.3
    vectors = embed(words, options.parse_args().checkpoint)
    concepts = np.column_stack([cluster(vectors, weights, count) for count in CLUSTERS])
    rows = dict(zip(words, concepts.tolist(), strict=True))  # Tables list the commonest words first.
    for lang, listed in common.items():
        lines = ["\t".join([word, *map(str, rows[word])]) + "\n" for word in listed]
        Path(__file__).with_name(f"{lang}.tsv.gz").write_bytes(
            gzip.compress("".join(lines).encode(), mtime=0)
        )


if __name__ == "__main__":
    main()

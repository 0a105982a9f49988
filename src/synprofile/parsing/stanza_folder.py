"""Finding a language's models in a Stanza folder, without loading Stanza unless they must be downloaded."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synprofile.errors import ModelError, SynprofileError, UnsupportedLanguage
from synprofile.lang import LANGUAGES

_ANALYSERS = ("pos", "lemma", "depparse")
_TOKENISERS = ("tokenize", "mwt")
_STANZA_CODES = {"zh": "zh-hans", "zh-cn": "zh-hans", "zh-tw": "zh-hant", "no": "nb", "ku": "kmr"}
BUNDLED_PACKAGE = "compact"
SAME_TREES = "same-trees.json"
"""Maps the digest of a model that gained morphology to that of the model whose trees it still gives."""


@dataclass(frozen=True)
class StanzaModels:
    """The default models of one language, all present."""

    folder: Path
    lang: str
    """The language's code in the folder, after any alias."""
    files: tuple[Path, ...]
    processors: tuple[str, ...]
    """Those that are needed. Stanza's tokeniser is one only for languages that ours has no rules for."""
    plain_forms: bool
    """Whether the networks learnt from `parser_form`, as the bundled ones did, or from words as written."""

    def digests(self) -> tuple[str, str]:
        """What identifies the trees and what identifies all the weights, wherever the folder is."""
        digests = []
        for path in self.files:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        record = self.folder / self.lang / SAME_TREES
        try:
            earlier = json.loads(record.read_bytes()) if record.exists() else {}
            return _joint([earlier.get(digest, digest) for digest in digests]), _joint(digests)
        except (ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"{record}: damaged: {first_line(error)}") from error


def _joint(digests: list[str]) -> str:
    return hashlib.sha256(bytes.fromhex("".join(digests))).hexdigest()[:12]


def find_models(folder: Path | None, lang: str) -> StanzaModels:
    """The models in `folder`; or with None, Stanza's published ones, downloaded if they aren't here yet."""
    if folder is not None:
        return _models_in(folder, lang)
    folder = _published_folder()
    with suppress(SynprofileError):
        return _models_in(folder, lang)
    # The parser comes first, with the list of all models. For a language without one, nothing is fetched.
    _download(folder, lang, ["depparse"])
    with suppress(ModelError):
        return _models_in(folder, lang)
    _, files = _listed(folder, lang)
    _download(folder, lang, [processor for processor, paths in files.items() if paths])
    return _models_in(folder, lang)


def first_line(error: BaseException) -> str:
    """Stanza's and Torch's errors, cut to fit one of ours."""
    return next(
        (line.strip()[:200] for line in str(error).splitlines() if line.strip()), type(error).__name__
    )


def _published_folder() -> Path:
    """Where Stanza itself keeps its models, so that they are downloaded only once."""
    if chosen := os.environ.get("STANZA_RESOURCES_DIR"):
        return Path(chosen)
    from stanza.resources.common import DEFAULT_MODEL_DIR

    return Path(DEFAULT_MODEL_DIR)


def _download(folder: Path, lang: str, processors: list[str]) -> None:
    import stanza

    code = _STANZA_CODES.get(lang, lang)
    try:
        stanza.download(
            code, model_dir=str(folder), processors=",".join(processors), package=None, logging_level="ERROR"
        )
    except Exception as error:  # Its errors come from several libraries and share no class.
        with suppress(ModelError):
            _listed(folder, lang)  # Says so if the cause is the language.
        raise SynprofileError(
            f"{folder}: cannot download Stanza's models for {lang!r}: {first_line(error)}"
        ) from error


def _models_in(folder: Path, lang: str) -> StanzaModels:
    code, listed = _listed(folder, lang)
    files = tuple(dict.fromkeys(path for paths in listed.values() for path in paths))
    for path in files:
        if not (path.is_file() and os.access(path, os.R_OK)):
            raise ModelError(f"{path}: this model is missing or unreadable; download the models again")
    plain_forms = [path.stem for path in listed["depparse"]] == [BUNDLED_PACKAGE]
    return StanzaModels(folder, code, files, tuple(listed), plain_forms)


def _listed(folder: Path, lang: str) -> tuple[str, dict[str, list[Path]]]:
    """The language's code in the folder, and the files of each processor that it needs."""
    listing = folder / "resources.json"
    if not listing.is_file():
        cause = "not a Stanza folder: it has no resources.json" if folder.is_dir() else "no such folder"
        raise ModelError(f"{folder}: {cause}; a parser is bundled, stanza or a Stanza folder")
    try:
        resources = json.loads(listing.read_bytes())
        code = lang if lang in resources else _STANZA_CODES.get(lang, lang)
        if code not in resources:
            raise UnsupportedLanguage(f"{listing}: no models for the language {lang!r}")
        code = resources[code].get("alias", code)
        entry = resources[code]
        if "packages" not in entry and "depparse" in entry:
            raise ModelError(f"{listing}: written by an outdated Stanza; download the models again")
        package = entry.get("packages", {}).get("default", {})
        if missing := [processor for processor in _ANALYSERS if processor not in package]:
            raise UnsupportedLanguage(f"{listing}: the language {lang!r} has no {missing[-1]} model")
        tokenisers = [] if code in LANGUAGES else [p for p in _TOKENISERS if p in package and p in entry]
        return code, {p: _files(folder / code, entry, p, package[p]) for p in (*tokenisers, *_ANALYSERS)}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{listing}: damaged: {first_line(error)}") from error


def _files(folder: Path, resources: dict[str, Any], processor: str, package: str) -> list[Path]:
    """A model and those that it builds on. The identity lemmatiser and outside tokenisers have no file."""
    if package == "identity" or package not in resources.get(processor, {}):
        return []
    needs = [
        (need["model"], need["package"]) for need in resources[processor][package].get("dependencies", [])
    ]
    return [folder / kind / f"{name}.pt" for kind, name in [(processor, package), *needs]]

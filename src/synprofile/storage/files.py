"""Model files: a zip of one JSON document and the NumPy arrays that it refers to. Nothing in one is run."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from synprofile.errors import ModelError, SynprofileError
from synprofile.learning.recipe import Task
from synprofile.output import check_writable, replacing

FORMAT = 1

Model = TypeVar("Model")
_COMMANDS = {"profile": "`synprofile profile`", "date": "`synprofile date`"}


class _Envelope(msgspec.Struct):
    format: int
    task: str
    model: msgspec.Raw


def model_file(path: Path, writing: bool = False) -> Path:
    """PAN's harness names a folder, which then holds the model. Only a model is ever written over."""
    path = path / "synprofile.model" if path.is_dir() else path
    if writing:
        check_writable(path)
        if path.exists() and path.stat().st_size:
            with path.open("rb") as file:
                if not file.read(40).endswith(b"model.json"):  # The name of a zip's first member.
                    raise SynprofileError(f"{path}: exists and is not a model; choose another name")
    return path


def save(model: object, task: Task, path: Path) -> None:
    path = model_file(path, writing=True)
    arrays: dict[int, tuple[str, np.ndarray]] = {}

    def refer(array: np.ndarray) -> str:
        return arrays.setdefault(id(array), (f"{len(arrays)}.npy", array))[0]

    document = msgspec.json.encode({"format": FORMAT, "task": task, "model": model}, enc_hook=refer)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("model.json"), document, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(name), content.getvalue(), _compression(content.getbuffer()), 1)


def load(path: Path, task: Task, kind: type[Model]) -> Model:
    if not (path := model_file(path)).is_file():
        raise ModelError(f"{path}: no such model file")
    try:
        with zipfile.ZipFile(path) as archive:
            envelope = msgspec.json.decode(archive.read("model.json"), type=_Envelope)
            if envelope.format > FORMAT:
                raise SynprofileError(
                    f"{path}: model format {envelope.format} is newer than {FORMAT}; upgrade synprofile"
                )
            if envelope.task != task:
                raise SynprofileError(f"{path}: this model is for {_COMMANDS[envelope.task]}")
            arrays: dict[str, np.ndarray] = {}

            def fetch(_: type, name: Any) -> np.ndarray:
                if name not in arrays:
                    arrays[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                return arrays[name]

            return msgspec.json.decode(envelope.model, type=kind, dec_hook=fetch)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, OSError) as error:
        raise ModelError(f"{path}: damaged, or not a synprofile model ({error})") from error


def _compression(content: memoryview) -> int:
    """Keys and weights hardly shrink, and inflating them would slow every start."""
    probe = content[len(content) // 2 :][:50_000]
    return zipfile.ZIP_DEFLATED if len(zlib.compress(probe, 1)) < 0.7 * len(probe) else zipfile.ZIP_STORED

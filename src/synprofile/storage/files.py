"""Model files: a zip of one JSON document and the NumPy arrays that it refers to. Nothing in one is run."""

import io
import zipfile
import zlib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from synprofile.errors import ModelError, SynprofileError
from synprofile.output import check_writable, replacing
from synprofile.storage.format import FORMAT, MODELS
from synprofile.storage.migrations import migrated

Model = TypeVar("Model")
_COMMANDS = {"profile": "`synprofile profile`", "date": "`synprofile date`"}


class _Envelope(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]
    task: str
    model: dict[str, Any]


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


def save(model: object, task: str, path: Path) -> None:
    from importlib.metadata import version

    path = model_file(path, writing=True)
    arrays: dict[int, tuple[str, np.ndarray]] = {}

    def refer(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        return arrays.setdefault(id(value), (f"{len(arrays)}.npy", value))[0]

    def fetch(_: type, name: str) -> np.ndarray:
        return next(array for own, array in arrays.values() if own == name)

    # Through the format's records, so that the file has their fields alone, and passes their checks.
    record = msgspec.convert(msgspec.to_builtins(model, enc_hook=refer), MODELS[task], dec_hook=fetch)
    envelope = {"format": FORMAT, "synprofile": version("synprofile"), "task": task, "model": record}
    document = msgspec.json.encode(envelope, enc_hook=refer)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("model.json"), document, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(name), content.getvalue(), _compression(content.getbuffer()))


def load(path: Path, task: str, kind: type[Model]) -> Model:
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

            @cache
            def read(name: str) -> np.ndarray:
                return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)

            def fetch(_: type, array: Any) -> np.ndarray:
                return array if isinstance(array, np.ndarray) else read(array)

            document = migrated(envelope.model, task, envelope.format, read)
            record = msgspec.convert(document, MODELS[task], dec_hook=fetch)
            return msgspec.convert(record, kind, from_attributes=True, dec_hook=fetch)
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        TypeError,
        ValueError,
        EOFError,
        RuntimeError,
        OSError,
    ) as error:
        raise ModelError(f"{path}: damaged, or not a synprofile model ({error})") from error


def _compression(content: memoryview) -> int:
    """Keys hardly shrink, and inflating them would slow every start."""
    probe = content[len(content) // 2 :][:50_000]
    return zipfile.ZIP_DEFLATED if len(zlib.compress(probe, 1)) < 0.95 * len(probe) else zipfile.ZIP_STORED

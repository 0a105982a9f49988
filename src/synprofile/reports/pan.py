"""PAN XML: one file an author, in a folder that holds nothing else."""

import hashlib
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from lxml import etree

from synprofile.corpus.formats.pan import PAN18_GENDERS
from synprofile.corpus.markup import read_author_element
from synprofile.corpus.predictions import OWN_ATTRIBUTE
from synprofile.errors import SynprofileError
from synprofile.output import check_writable, claiming, is_own, replacing, superseding
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import rounded

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
"""Windows opens a device for these names, whatever extension follows."""
_MAX_NAME = 200


def pan_xml(profile: Profile, pan18: bool = False) -> bytes:
    """PAN needs a value for every label, so one without evidence gets its best estimate."""
    attributes = {"id": profile.id, "type": "twitter", "lang": profile.lang}
    for label, estimate in profile.estimates.items():
        if label in ("age", "age_group") and profile.lang in ("it", "nl") and not estimate.evidence:
            continue  # PAN doesn't ask for these.
        classes = {str(name).lower() for name in estimate.probabilities or [estimate.best]}
        is_pan19 = label == "type" and classes <= {"bot", "human"}
        name = re.sub(r"\W", "_", label)
        attributes[f"_{name}" if OWN_ATTRIBUTE.match(name) and not is_pan19 else name] = str(
            rounded(estimate.best)
        )
    if pan18 and "gender" in attributes:
        attributes |= dict.fromkeys(PAN18_GENDERS, attributes["gender"])
    element = etree.Element(
        "author", {name: _NOT_XML.sub("\ufffd", text) for name, text in attributes.items()}
    )
    return etree.tostring(element, encoding="utf-8") + b"\n"


def file_name(id: str) -> str:
    """`ID.xml`, with whatever could leave the folder, hide the file or name a device in percent-encoding."""
    name = re.sub(
        r"^\.|[^\w@ .+=,()-]",
        lambda match: quote(match[0], "", errors="surrogatepass").replace(".", "%2E"),
        id,
    )
    if _DEVICE.match(name):
        name = f"%{ord(name[0]):02X}{name[1:]}"
    if len(name.encode()) > _MAX_NAME:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:32]}"
    return f"{name}.xml"


class PredictionFolder:
    """Takes one run's predictions, within a `with` block, and keeps other runs out meanwhile.

    An earlier run's predictions go only when asked, and only once the block has ended well with new ones.
    Until then the new ones wait in a hidden subfolder.
    """

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        check_writable(path / "author.xml")
        self.path, self._overwrite = path, overwrite

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(claiming(self.path))
            self._earlier = [file for file in sorted(self.path.iterdir()) if not is_own(file)]
            visible = [file for file in self._earlier if file.name != ".DS_Store"]
            if others := [file for file in visible if not _is_prediction(file)]:
                raise SynprofileError(
                    f"{self.path}: holds {others[0].name}, which is no prediction; choose an empty folder"
                )
            if visible and not self._overwrite:
                raise SynprofileError(
                    f"{self.path}: holds predictions already; choose an empty folder, or add --overwrite"
                )
            self._target = (
                stack.enter_context(superseding(self.path, self._earlier)) if visible else self.path
            )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def write(self, profile: Profile, pan18: bool = False) -> None:
        with replacing(self._target / file_name(profile.id)) as file:
            file.write(pan_xml(profile, pan18))


def _is_prediction(path: Path) -> bool:
    try:
        return path.suffix == ".xml" and path.is_file() and len(read_author_element(path)) == 0
    except SynprofileError:
        return False

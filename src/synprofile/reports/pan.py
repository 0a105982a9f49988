"""PAN XML: one file an author, in a folder that holds nothing else."""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from synprofile.corpus.markup import read_author_element
from synprofile.errors import SynprofileError
from synprofile.output import check_writable, is_leftover, replacing
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import rounded

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MAX_NAME = 200


def pan_xml(profile: Profile) -> bytes:
    """PAN needs a value for every label, so one without evidence gets its best estimate."""
    attributes = {"id": profile.id, "type": "twitter", "lang": profile.lang}
    for label, estimate in profile.estimates.items():
        name = re.sub(r"^(?=\d|$|(id|lang|xmlns)$)|\W", "_", label)
        attributes[name] = str(rounded(estimate.best))
    element = etree.Element(
        "author", {name: _NOT_XML.sub("\ufffd", text) for name, text in attributes.items()}
    )
    return etree.tostring(element, encoding="utf-8") + b"\n"


def file_name(id: str) -> str:
    """`ID.xml`, with whatever could leave the folder or hide the file in percent-encoding."""
    name = re.sub(
        r"^\.|[^\w@ .+=,()-]",
        lambda match: quote(match[0], "", errors="surrogatepass").replace(".", "%2E"),
        id,
    )
    if len(name.encode()) > _MAX_NAME:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:32]}"
    return f"{name}.xml"


class PredictionFolder:
    """Takes one run's predictions. An earlier run's go only when asked, and once there is a new one."""

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        check_writable(path / "author.xml")
        self.path = path
        self._earlier = sorted(path.iterdir()) if path.is_dir() else []
        visible = [file for file in self._earlier if not is_leftover(file) and file.name != ".DS_Store"]
        if others := [file for file in visible if not _is_prediction(file)]:
            raise SynprofileError(
                f"{path}: holds {others[0].name}, which is no prediction; choose an empty folder"
            )
        if visible and not overwrite:
            raise SynprofileError(
                f"{path}: holds predictions already; choose an empty folder, or add --overwrite"
            )

    def write(self, profile: Profile) -> None:
        while self._earlier:
            self._earlier.pop().unlink(missing_ok=True)
        with replacing(self.path / file_name(profile.id)) as file:
            file.write(pan_xml(profile))


def _is_prediction(path: Path) -> bool:
    try:
        return path.suffix == ".xml" and path.is_file() and len(read_author_element(path)) == 0
    except SynprofileError:
        return False

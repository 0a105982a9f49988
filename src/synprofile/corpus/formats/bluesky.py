"""Bluesky's text, whose handles are domains and whose links are stored cut and without a scheme."""

import re
from typing import Any

from synprofile.corpus.records import as_list, dig, first_string

_DOMAIN = r"(?:[a-zA-Z0-9][a-zA-Z0-9-]*\.)+[a-z]{2,}"
_HANDLE = re.compile(rf"(?<![\w@/])@{_DOMAIN}\b")
_BARE_LINK = re.compile(rf"(?<![\w@/.:=-])({_DOMAIN}/\S*?)(?:\.\.\.|…)?(?!\S)")


def with_links(text: str, facets: Any) -> str:
    """The text with each link whole, and each handle as one word, so that they are masked like any other."""
    if facets and (spans := sorted(_links(facets), reverse=True)):
        content = text.encode(errors="ignore")
        before = len(content)
        for start, end, address in spans:
            shown = content[start:end]
            # Words that carry a link are the author's own.
            if 0 <= start < end <= before and b"." in shown and b" " not in shown:
                content, before = content[:start] + address.encode(errors="ignore") + content[end:], start
        text = content.decode(errors="ignore")
    if "@" in text:
        text = _HANDLE.sub(lambda handle: re.sub(r"[.-]", "_", handle[0]), text)
    return _BARE_LINK.sub(r"https://\1", text) if "/" in text else text


def _links(facets: Any) -> list[tuple[int, int, str]]:
    """Each link's first byte, its end and its address. The Python SDK has its own spelling of the keys."""
    links = []
    for facet in as_list(facets):
        start = first_string(facet, "index.byteStart", "index.byte_start") or ""
        end = first_string(facet, "index.byteEnd", "index.byte_end") or ""
        for feature in as_list(dig(facet, "features")):
            if (address := first_string(feature, "uri")) and start.isdecimal() and end.isdecimal():
                links.append((int(start), int(end), address))
    return links

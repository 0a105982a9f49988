"""XML without entities, and the text of a post that is stored as HTML."""

from html.parser import HTMLParser
from pathlib import Path

from lxml import etree

from synprofile.corpus.files import InputError, read_bytes


def read_author_element(path: Path) -> etree._Element:
    """The root of a PAN file, be it tweets or a prediction."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    content = read_bytes(path).lstrip()
    if not content:
        raise InputError(path, "the file is empty")
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"malformed XML: {error.msg}") from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(path, "declares XML entities, which are not expanded; remove its DOCTYPE")
    if root.tag != "author":
        raise InputError(path, f"not PAN XML: the root element is <{root.tag}>, not <author>")
    return root


class _Text(HTMLParser):
    def __init__(self, quotations: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._quotations = quotations
        self._hidden: list[str] = []
        """The tag that opened a quotation, once for each time that it is open."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif not self._quotations and (
            tag == "blockquote" or "quote-inline" in (attributes.get("class") or "")
        ):
            self._hidden.append(tag)
            self.parts.append("\n")
        elif tag in ("br", "li"):
            self.parts.append("\n")
        elif tag in ("p", "div"):
            self.parts.append("\n\n")
        elif tag == "img" and "emoji" in (attributes.get("class") or "").lower():
            self.parts.append(attributes.get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hidden:
            self._hidden.pop()

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(data)


def html_text(markup: str, quotations: bool = True) -> str:
    """The text that a browser shows, with the emoji that Twitter drew as images."""
    parser = _Text(quotations)
    parser.feed(markup.replace("<![", "&lt;!["))  # HTMLParser asserts on an unknown marked section.
    parser.close()
    return "".join(parser.parts)

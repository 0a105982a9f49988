"""Telling an author's words from those of others and of the platform, by the text alone."""

import re

_REPOST = re.compile(
    r"""RT @|["“'.\s]*(?:(?:RT|MT|R/T|retweeted)\s*:?\s*["“]?|♻\ufe0f?\s*)[@＠]\w""", re.IGNORECASE
)
_REPOST_INSIDE = re.compile(r"""(?<![\w#@])(?:(?i:RT)|MT|QT)\s?:?\s?["“]?@[\w.@-]+\s?:""")
_QUOTED_POST = re.compile(r"""(?<!\w)["“]@[\w.-]+:\s(?:.*["”]|.*)""", re.DOTALL)
_QUOTATION_LINE = re.compile(r"""^(?:> ?)*> +["“']?[^\W\d].*\n?""", re.MULTILINE)
_NOTICE = re.compile(
    r"\[ ?(?i:deleted|removed)(?: by [\w ]+)? ?\]$"
    r"|@\w+['’]s account (?:has been withheld|is temporarily unavailable)"
    r"|This (?:Tweet|Post) (?:from @\w+ )?(?:has been withheld|is unavailable|was deleted by the"
    r"|is from a suspended account|violated the (?:Twitter|X) Rules)"
    r"|Your account (?:has been withheld|is temporarily unavailable because)"
)


def is_repost(text: str) -> bool:
    """Whether the text begins with `RT @name`, in any of its spellings."""
    return _REPOST.match(text) is not None


def is_notice(text: str) -> bool:
    """Whether the platform wrote this in the place of a post."""
    return _NOTICE.match(text) is not None


def own_words(text: str) -> str:
    """A cleaned post without `"@name: …"`, what follows `RT @name:`, and the `> lines` that it answers."""
    if "@" in text or "＠" in text:
        if is_repost(text):
            return ""
        if ":" in text:
            if '"@' in text or "“@" in text:
                text = _QUOTED_POST.sub(_comment_gap, text).strip()
            if inside := _REPOST_INSIDE.search(text):
                text = text[: inside.start()].rstrip(' \n"“|/')
    if "> " in text and "\n" in text:
        # With nothing beside them, such lines are a list or a joke.
        text = _QUOTATION_LINE.sub("", text).strip() or text
    return text


def _comment_gap(quoted: re.Match[str]) -> str:
    """A quoted post after `RT` is left for the rule of reposts, which takes the `RT` away too."""
    return quoted[0] if quoted.string[: quoted.start()].rstrip(": ").upper().endswith(" RT") else ""

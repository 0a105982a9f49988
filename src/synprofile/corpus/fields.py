"""What the columns of a table and the keys of a JSON record mean, as data.

A nested key has the name of its path, so `user.screen_name` and `User Screen Name` are both
`user_screen_name`. In each list, earlier names come first. To read a new source, add its names to the lists,
or add a `Source` if a name means something else there or its text needs mending.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from synprofile.corpus.formats import bluesky, mastodon
from synprofile.corpus.posts import ACTIVITY, LIKE, MESSAGE, NOTICE, REPOST
from synprofile.corpus.tables import column_name

Names = tuple[str, ...]


def names_in(words: str) -> Names:
    return tuple(words.split())


_WEB_USER = "core_user_results_result"
"""Where X's own web pages, as Zeeschuimer saves them, have the user."""

LONG_TEXT = names_in(
    "note_post_text note_tweet_text note_tweet_note_tweet_results_result_text extended_tweet_full_text"
)
FULL_TEXT = LONG_TEXT + names_in("legacy_full_text full_text raw_content")
TEXT = names_in(
    "text tweet tweets tweet_text tweet_content content post post_text body message message_text comment_text"
    " comment_body status_text utterance texto testo tekst texte"
)
"""If there are two of these, the user is asked."""
LAST_RESORT_TEXT = names_in("comment posts caption")
ACCOUNT = names_in(
    f"author_id author_id_str user_id_str user_id author_did user_did did {_WEB_USER}_rest_id"
    " legacy_user_id_str author_channel_id account_id from_id from_id_user_id from_user_id sender_id"
    " speaker_id"
)
HANDLE = names_in(
    f"author_username user_username user_screen_name author_screen_name {_WEB_USER}_legacy_screen_name"
    f" {_WEB_USER}_core_screen_name screen_name username author_user_name author_user_username handle"
    " author_handle user_handle twitter_handle identity_handle from_username author user account"
)
CODE = names_in(
    "participant_id participant respondent_id respondent person_id person speaker writer from_user autor"
    " autore auteur usuario utente gebruiker"
)
DISPLAY_NAME = names_in(
    "user_name author_name author_display_name user_display_name display_name sender_name sender from name"
)
POST_ID = names_in("id_str status_id tweet_id post_id comment_id message_id rest_id legacy_id_str id")
FIRST_VERSION = names_in(
    "edit_history_tweet_ids edit_history_post_ids edit_history_initial_tweet_id"
    " edit_info_edit_initial_tweet_id edit_info_initial_edit_tweet_ids edit_control_initial_tweet_id"
    " edit_control_edit_tweet_ids"
)
"""X gives an edit a new id. These hold the original's, alone or first in a list."""
EDITED = names_in("edited_at edited")
TIME = names_in(
    "created_at legacy_created_at record_created_at value_created_at created_utc timestamp_utc timestamp"
    " datetime local_time time_us published date time"
)
CUT = ("truncated",)

FLAGS = dict.fromkeys(
    names_in(
        "retweet is_retweet retweet_id retweeted_id retweeted_status retweeted_status_id retweet_status_id"
        " retweeted_status_id_str retweeted_tweet referenced_tweets_retweeted_id referenced_posts_reposted_id"
        " legacy_retweeted_status_result legacy_retweeted_status_id_str repost is_repost reblog reblog_id"
        " forwarded_from forwarded_from_id fwd_from is_forwarded"
    ),
    REPOST,
) | dict.fromkeys(names_in("message_create dm_conversation_id dm_conversation recipient_id"), MESSAGE)
"""Fields that make a record of this kind, unless they are empty or say no."""
MAY_BE_COUNTS = ("retweet", "repost", "reblog")
KINDS = names_in(
    "type tweet_type post_type sourcetweet_type referenced_tweets referenced_posts referenced_tweets_type"
    " referenced_posts_type event_type"
)
"""Fields whose value says what a record is, as `kind_of` reads it."""
_KINDS = {
    REPOST: r"(retweet|repost)(ed)?|.*['\"](retweeted|reposted)['\"].*|.*(\.feed\.repost|#reasonRepost)",
    LIKE: r"liked?|favou?rited?|app\.bsky\.feed\.like",
    MESSAGE: r"dm|direct([ _]message)?|message_?create",
    NOTICE: r"service|system",
    ACTIVITY: r"delete|app\.bsky\.(?!feed\.(post|defs)).*|app\.bsky\.feed\.postgate",
}
_NO = {"", "0", "0.0", "f", "n", "no", "nee", "false", "falso", "onwaar", "falsch", "faux", "-", "[]", "{}"}
_NO |= {"na", "n/a", "nan", "none", "null", "<na>", "\\n"}


@dataclass(frozen=True)
class Source:
    """Where a platform's or a tool's records differ from the general lists."""

    signs: Names = ()
    """A record is of this source if it has all the fields of one of these, which `+` joins."""
    text: Names = ()
    """The first that isn't empty is the text, before all general names."""
    title: Names = ()
    account: Names = ACCOUNT
    address: Names = ()
    """Addresses that hold the account's id, used before `account`."""
    handle: Names = HANDLE
    display_name: Names = DISPLAY_NAME
    reposter: tuple[Names, Names] = ((), ())
    """The account and the handle of who reposted, where a repost has the original's author."""
    post_id: Names = POST_ID
    edited: Names = EDITED
    kinds: Names = KINDS
    quotation: re.Pattern[str] | None = None
    mend: Callable[[str, Any], str] | None = None
    """Takes the text, and the value of the first field in `details`."""
    details: Names = ()


_MINET_QUOTE = re.compile(r"\s*« [\w.:-]+(?: — [^ ]+)?: .* — https?://\S+ »", re.DOTALL)
_REDDIT_LINK = re.compile(r"\[([^\[\]\n]*)\]\((https?://[^\s)]+)\)")
_REDDIT_USER = re.compile(r"(?<![\w/])/?u/(?=[\w-]{3})")

SOURCES = (
    Source(  # Mastodon's API. An account's number holds on one server only.
        signs=names_in("account_acct content+visibility"),
        text=("content",),
        address=names_in("account_url account_uri uri url"),
        handle=names_in("account_acct acct account_username") + HANDLE,
        post_id=("uri", *POST_ID),
        kinds=("visibility",),
        mend=lambda content, _: mastodon.own_text(content),
    ),
    Source(  # Bluesky: feeds, posts, searchPosts, listRecords, Jetstream and minet.
        signs=names_in("did author_did user_did record_text uri+text uri+value_type uri+value_text"),
        text=names_in("record_text value_text commit_record_text original_text"),
        address=("uri",),
        reposter=(
            names_in("reason_by_did repost_by_user_did"),
            names_in("reason_by_handle repost_by_user_handle"),
        ),
        post_id=names_in("uri commit_rkey") + POST_ID,
        edited=("commit_operation",),
        kinds=names_in("reason_type commit_collection commit_operation value_type") + KINDS,
        quotation=_MINET_QUOTE,
        mend=bluesky.with_links,
        details=names_in("record_facets value_facets commit_record_facets facets"),
    ),
    Source(  # Reddit and ConvoKit. A name there never changes, and `name` is the post's.
        signs=names_in(
            "subreddit selftext meta_subreddit body+parent_id body+link_id speaker+conversation_id"
        ),
        text=names_in("body selftext"),
        title=("title",),
        display_name=(),
        quotation=re.compile(r"^ *(?:>|&(?:amp;)*gt;)(?![!_.:<]).*\n?", re.MULTILINE),
        mend=lambda text, _: _REDDIT_USER.sub("@", _REDDIT_LINK.sub(r"\1 \2", text)),
    ),
    Source(signs=("desc+author_unique_id",), text=("desc",), handle=("author_unique_id",)),  # TikTok.
    Source(signs=("from_id",), edited=()),  # Telegram, whose ids begin anew in each chat.
    Source(signs=("quoted_id+user_screen_name",), quotation=_MINET_QUOTE),  # minet's tweets.
    Source(  # twarc-csv.
        signs=names_in("referenced_tweets_retweeted_id referenced_posts_reposted_id"),
        mend=lambda text, _: text.replace("\\n", "\n"),
    ),
)
GENERAL = Source()

TEXT_NAMES = frozenset(FULL_TEXT + TEXT + LAST_RESORT_TEXT).union(*(source.text for source in SOURCES))
WRITER_NAMES = frozenset(CODE).union(*(s.account + s.handle + s.display_name for s in (GENERAL, *SOURCES)))
REPOSTER_NAMES = frozenset(["reason_type"]).union(*(names for s in SOURCES for names in s.reposter))
DETAIL_NAMES = frozenset().union(*(source.details for source in SOURCES))
KIND_NAMES = frozenset(KINDS).union(*(source.kinds for source in SOURCES))
ALL_NAMES = TEXT_NAMES.union(
    *(WRITER_NAMES, REPOSTER_NAMES, DETAIL_NAMES, KIND_NAMES, FIRST_VERSION, TIME, CUT, FLAGS),
    *(s.title + s.address + s.post_id + s.edited for s in (GENERAL, *SOURCES)),
    *(sign.split("+") for source in SOURCES for sign in source.signs),
)
_UNSPACED = {name.replace("_", ""): name for name in sorted(ALL_NAMES)}
_WRAPPING = re.compile(r"^(?:data|post|tweet)\.")


@lru_cache(10_000)
def field_name(written: str) -> str:
    """`screen_name` for `screenName`, `Screen Name` or `screenname`; `value_type` for `value.py_type`."""
    name = column_name(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", written.replace("py_type", "type")))
    if name in ALL_NAMES and not _WRAPPING.match(written):
        return name
    if _WRAPPING.match(written):
        return field_name(_WRAPPING.sub("", written))
    return _UNSPACED.get(name.replace("_", ""), name)


def source_of(names: set[str]) -> Source:
    return next((s for s in SOURCES if any(names.issuperset(sign.split("+")) for sign in s.signs)), GENERAL)


def says_yes(cell: str) -> bool:
    """Whether a field such as `retweet` or `retweeted_status_id` says yes, in any tool's spelling."""
    return cell.lower() not in _NO


@lru_cache(1000)
def kind_of(cell: str) -> str | None:
    return next((kind for kind, name in _KINDS.items() if re.fullmatch(name, cell, re.IGNORECASE)), None)

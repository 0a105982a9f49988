"""Tweet objects of the X API (v1.1 and v2), twarc and snscrape, and records that look like them."""

from typing import Any

from synprofile.corpus.names import fold
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.posts import LIKE, MESSAGE, OWN, REPOST, Post, marks_repost
from synprofile.corpus.records import as_list, dig, first_string

_TEXT = ("extended_tweet.full_text", "note_tweet.text", "full_text", "rawContent", "text", "content", "tweet")
_HANDLE = (
    "user.screen_name",
    "user.username",
    "author.username",
    "username",
    "screen_name",
    "author",
    "user",
)
_ACCOUNT = ("author_id", "user.id_str", "user.id", "author.id", "user_id")
_REPOST = ("retweeted_status", "retweetedTweet", "retweeted_status_id", "is_retweet", "retweet")
_MESSAGE = ("message_create", "dm_conversation_id", "recipient_id", "dmConversation", "event_type")


class TweetReader:
    """Reads one file's tweets, and learns which handle belongs to which account id."""

    def __init__(self, options: ReadOptions) -> None:
        self._text = (options.text_column,) if options.text_column else _TEXT
        self._handle = (options.author_column,) if options.author_column else _HANDLE
        self._account = () if options.author_column else _ACCOUNT
        self._keep = options.keep
        self._handles: dict[str, str] = {}

    def note_users(self, page: Any) -> None:
        for user in as_list(dig(page, "includes", "users")) if self._account else []:
            self._learn(first_string(user, "id"), first_string(user, "username"))

    def author(self, record: Any) -> str:
        handle, account = first_string(record, *self._handle), first_string(record, *self._account)
        self._learn(account, handle)
        return (handle or account or "").strip()

    def post(self, tweet: dict[str, Any]) -> Post | None:
        """None for a record that is no tweet, such as a stream's rate-limit notice."""
        if "like" in tweet and isinstance(tweet["like"], dict):
            return Post("", LIKE)
        author = self.author(tweet)
        if any(tweet.get(key) for key in _MESSAGE):
            return Post("", MESSAGE, author)
        text = first_string(tweet, *self._text)
        if text is None:
            return None
        references = as_list(tweet.get("referenced_tweets"))
        repost = any(marks_repost(tweet[key]) for key in _REPOST if key in tweet) or any(
            fold(str(dig(reference, "type"))) == "retweeted" for reference in references
        )
        return Post(
            text,
            REPOST if repost else OWN,
            author,
            first_string(tweet, "id_str", "id") or "",
            tuple(first_string(tweet, key) or "" for key in self._keep),
        )

    def named(self, post: Post) -> Post:
        """The post under its account's handle, once the whole file has been seen."""
        handle = self._handles.get(post.author, post.author)
        return post if handle == post.author else post._replace(author=handle)

    def _learn(self, account: str | None, handle: str | None) -> None:
        if account and handle:
            self._handles.setdefault(account, handle)

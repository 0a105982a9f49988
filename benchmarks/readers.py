"""Time each reader, and language identification, on one large generated author.

    python benchmarks/readers.py [--tweets 200000]
    python benchmarks/readers.py --crowd FILE.csv [--tweets 10000000]

With --crowd, it writes a table of 100 posts an author, mixed, unless it is there. It then gives the time and
the peak memory of reading it, beside those of pandas' `read_csv` and `groupby` if --pandas is given.

The tweets are the invented sample's, numbered so that no two are alike. JSON records carry the metadata
that the real formats have, since skipping it is most of a JSON reader's work. Times are CPU seconds.
"""

import argparse
import csv
import json
import random
import resource
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, cycle
from pathlib import Path

import openpyxl
import pandas as pd

from synprofile.corpus.author import Author
from synprofile.corpus.sources import read_authors
from synprofile.text.language import identify, keep_language

SAMPLE = Path(__file__).parents[1] / "data" / "sample"
METADATA = {
    "created_at": "Mon May 01 10:00:00 +0000 2023",
    "source": '<a href="https://example.com" rel="nofollow">A client</a>',
    "entities": {"hashtags": [], "urls": [{"url": "https://example.com/a", "indices": [10, 33]}]},
    "public_metrics": {"retweet_count": 1, "reply_count": 2, "like_count": 3, "quote_count": 0},
    "lang": "en",
}
USER = {"id": 7, "screen_name": "ann", "username": "ann", "description": "An invented account. " * 6}


def generate(folder: Path, tweets: list[str]) -> Iterator[tuple[str, Path]]:
    def text(name: str, lines: Iterable[str]) -> Path:
        with (folder / name).open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines)
        return folder / name

    def records(key: str, **more: object) -> Iterator[dict]:
        for number, tweet in enumerate(tweets):
            yield {"id": str(number), key: escape(tweet, quote=False), **METADATA, **more}

    def table(name: str, header: list[str], **dialect: str) -> Path:
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, **dialect)
            writer.writerow(header)
            writer.writerows(["ann", tweet, "", *["filler"] * (len(header) - 3)] for tweet in tweets)
        return folder / name

    documents = (f"<document><![CDATA[{escape(tweet, quote=False)}]]></document>" for tweet in tweets)
    yield "PAN XML", text("a.xml", ["<author>", *documents, "</author>"])
    yield "text", text("a.txt", tweets)
    entries = json.dumps([{"tweet": record} for record in records("full_text")], indent=2)
    script = text("tweets.js", ["window.YTD.tweets.part0 =", entries])
    yield "X archive", script
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(script, "data/tweets.js")
    yield "X archive, zip", folder / "a.zip"
    yield "API v1.1", text("a.jsonl", map(json.dumps, records("full_text", user=USER)))
    data = list(records("text", author_id="7"))
    pages = ({"data": data[start : start + 100]} for start in range(0, len(data), 100))
    yield "API v2 pages", text("a.jsonl", map(json.dumps, pages))
    yield "snscrape", text("a.jsonl", map(json.dumps, records("rawContent", user=USER)))
    header = ["author_id", "text", "referenced_tweets.retweeted.id", *(f"other.{n}" for n in range(80))]
    yield "twarc-csv", table("a.csv", header)
    yield "CSV", table("a.csv", ["author", "text", "retweet"])
    yield "TSV", table("a.tsv", ["author", "text", "retweet"], delimiter="\t")
    frame = pd.DataFrame({"author": "ann", "text": tweets})
    frame.to_parquet(folder / "a.parquet")
    yield "Parquet", folder / "a.parquet"
    yield "WhatsApp", text("chat.txt", (f"03/02/2024, 09:10 - Ann: {tweet}" for tweet in tweets))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("author", "text"), *(("ann", tweet) for tweet in tweets)]:
        sheet.append(row)
    book.save(folder / "a.xlsx")
    yield "xlsx", folder / "a.xlsx"
    public = ["https://www.w3.org/ns/activitystreams#Public"]
    items = [{"type": "Create", "to": public, "object": {"content": f"<p>{escape(t)}</p>"}} for t in tweets]
    yield "Mastodon", text("outbox.json", [json.dumps({"orderedItems": items})])
    feed = [{"post": {"author": {"handle": "ann"}, "record": record}} for record in records("text")]
    yield "Bluesky", text("feed.json", [json.dumps({"feed": feed})])
    words = ([f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(tweet.split(), 1)] for tweet in tweets)
    yield "CoNLL-U", text("a.conllu", ("\n".join(lines) + "\n" for lines in words))


def crowd(path: Path, count: int, sample: list[list[str]], with_pandas: bool) -> None:
    if not path.exists():
        pick = random.Random(0).randrange
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "user_id", "screen_name", "text"])
            for number in range(count):
                user = pick(count // 100)
                posts = sample[user % len(sample)]
                post = posts[pick(len(posts))]
                writer.writerow([10**18 + number, 10**9 + user, f"user{user}", f"{post} {number}"])
    start = time.process_time()
    if with_pandas:
        sizes = [len(texts.tolist()) for _, texts in pd.read_csv(path).groupby("user_id").text]
    else:
        sizes = [len(author.posts) for author in read_authors([path]) if isinstance(author, Author)]
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"{sum(sizes):,} posts by {len(sizes):,} authors: {seconds:.1f} s, {peak:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tweets", type=int, default=200_000)
    parser.add_argument("--crowd", type=Path)
    parser.add_argument("--pandas", action="store_true")
    arguments = parser.parse_args()
    count = arguments.tweets
    sample = [author.posts for author in read_authors([SAMPLE]) if isinstance(author, Author)]
    if arguments.crowd:
        crowd(arguments.crowd, count, sample, arguments.pandas)
        return
    tweets = [f"{post} {number}" for number, post in zip(range(count), cycle(chain(*sample)))]

    def report(name: str, megabytes: str, start: float) -> None:
        seconds = time.process_time() - start
        print(f"| {name} | {megabytes} | {seconds:.2f} | {count / seconds:,.0f} |", flush=True)

    print(f"| {count:,} tweets | MB | seconds | tweets/s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, path in generate(Path(folder), tweets):
            start = time.process_time()
            [author] = read_authors([path])
            report(name, f"{path.stat().st_size / 1e6:.0f}", start)
            if not isinstance(author, Author) or author.posts != tweets:
                raise SystemExit(f"{name}: read other tweets than were written")
    start = time.process_time()
    keep_language(tweets, identify(tweets) or "en")
    report("finding and filtering the language", "", start)


if __name__ == "__main__":
    main()

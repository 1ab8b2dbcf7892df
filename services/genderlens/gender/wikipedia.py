"""A client of the MediaWiki Action API. It is the only code that reaches a public site."""

import os
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import quote

import urllib3
from pydantic import BaseModel, Field, ValidationError
from urllib3.exceptions import HTTPError, MaxRetryError

from genderlens.errors import UnavailableError
from genderlens.gender.people import Match

DEFAULT_URL = "https://en.wikipedia.org/w/api.php"

_BATCH = 50  # the API's limit on titles
_BATCH_BYTES = 6_000  # of percent-encoded titles, as servers refuse longer addresses
_TITLE_BYTES = 255
_ANSWER_BYTES = 32 << 20  # the API itself continues an answer well below this
_TIMEOUT = 30.0  # seconds: to connect, to wait for the answer, and to read it
_LONGEST_WAIT = 300  # a longer Retry-After is an outage
_RETRY = urllib3.Retry(total=6, connect=2, read=2, other=0, backoff_factor=2, backoff_max=60)
# HTTP statuses, and the API's own errors, which come with status 200.
_BUSY = {"429", "500", "502", "503", "504", "maxlag", "ratelimited", "cirrussearch-too-busy-error"}
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f]")


class _Revision(BaseModel):
    revid: int
    slots: dict[str, dict[str, Any]]


class _Page(BaseModel):
    title: str
    ns: int = 0
    missing: bool = False
    invalid: bool = False
    pageprops: dict[str, Any] = {}
    revisions: list[_Revision] = []


class _Query(BaseModel):
    normalized: list[dict[str, Any]] = []
    redirects: list[dict[str, Any]] = []
    interwiki: list[dict[str, Any]] = []
    pages: list[_Page] = []
    search: list[_Page] = []


class _Answer(BaseModel):
    query: _Query | None = None
    error: dict[str, Any] = {}
    more: dict[str, str | int] = Field({}, alias="continue")


class Wikipedia:
    """Asks one request at a time, as the API's etiquette wants."""

    def __init__(self, url: str, contact: str = "") -> None:
        self._url = url
        about = "; ".join(filter(None, ["research on gender in text", contact]))
        agent = f"genderlens/{version('genderlens')} ({about}) urllib3/{version('urllib3')}"
        headers = urllib3.make_headers(user_agent=agent, accept_encoding="gzip")
        self._pool = urllib3.PoolManager(headers=headers, timeout=_TIMEOUT, retries=False)

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            os.environ.get("GENDERLENS_WIKIPEDIA_URL") or DEFAULT_URL,
            os.environ.get("GENDERLENS_WIKIPEDIA_CONTACT", ""),
        )

    def find(self, tags: Sequence[str]) -> Iterator[Match]:
        """Each tag's page: the one of that title, or else the top result of a search."""
        names = {tag: unicodedata.normalize("NFC", tag) for tag in tags}
        names = {tag: name for tag, name in names.items() if len(name.encode()) <= _TITLE_BYTES}
        titles = {tag: name for tag, name in names.items() if not _NOT_IN_TITLES.search(name)}
        try:
            for match in self._fetch(titles, "title"):
                del names[match.tag]
                yield match
            tops = {tag: top for tag, name in names.items() if (top := self._search(name))}
            yield from self._fetch(tops, "search")
        except (ValidationError, KeyError):
            raise _outage("did not answer as the MediaWiki API does") from None
        finally:
            self._pool.clear()

    def _search(self, name: str) -> str | None:
        # Words alone, in lower case: quotes, colons, a leading minus and OR are operators.
        words = " ".join(re.findall(r"\w+(?:['’.-]\w+)*", name.lower()))
        if not words:
            return None
        query, _ = self._ask(list="search", srsearch=words, srnamespace=0, srlimit=1, srprop="")
        if "search" not in query.model_fields_set:
            raise _outage("has no search")
        return query.search[0].title if query.search else None

    def _fetch(self, titles: dict[str, str], source: str) -> Iterator[Match]:
        for batch in _batches(titles):
            query = self._introductions(sorted(set(batch.values())))
            normalized = {step["from"]: step["to"] for step in query.normalized}
            redirects = {step["from"]: step for step in query.redirects}
            elsewhere = {link["title"] for link in query.interwiki}
            # A continued answer lists every page again, with its text only once.
            pages = {p.title: p for p in sorted(query.pages, key=lambda p: bool(p.revisions))}
            lists = {p.title for p in query.pages if "disambiguation" in p.pageprops}
            for tag, asked in batch.items():
                title, section, seen = normalized.get(asked, asked), False, set()
                while title in redirects and title not in seen:
                    seen.add(title)
                    section |= bool(redirects[title].get("tofragment"))
                    title = redirects[title]["to"]
                if title in seen or title in elsewhere:
                    continue
                page = pages[title]
                if page.missing or page.invalid or page.ns != 0:
                    continue
                if not page.revisions:
                    raise _outage("left out the text of a page")
                # A section's subject is not the page's: a child may redirect to a parent.
                kind = "ambiguous" if section or title in lists else source
                revision = page.revisions[0]
                yield Match(tag, title, revision.revid, kind, revision.slots["main"]["content"])

    def _introductions(self, titles: list[str]) -> _Query:
        whole = _Query()
        more: dict[str, str | int] = {}
        for _ in range(2 * len(titles) + 1):
            query, more = self._ask(
                titles="|".join(titles),
                redirects="1",
                prop="revisions|pageprops",
                ppprop="disambiguation",
                rvprop="ids|content",
                rvslots="main",
                rvsection="0",
                **more,
            )
            for name, items in query:
                getattr(whole, name).extend(items)
            if not more:
                return whole
        raise _outage("kept continuing one answer")

    def _ask(self, **fields: Any) -> tuple[_Query, dict[str, str | int]]:
        """The result of a query, and the fields that continue it."""
        fields |= {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        retry = _RETRY
        while True:
            response, error = None, None
            try:
                response = self._pool.request(
                    "GET", self._url, fields=fields, preload_content=False
                )
                body = _read(response)
                wait = retry.get_retry_after(response) or 0
            except HTTPError as failure:
                response, error = None, failure
                problem = f"did not answer ({type(failure).__name__})"
            else:
                answer = _Answer.model_validate_json(body if response.status == 200 else "{}")
                if answer.query is not None:
                    return answer.query, answer.more
                code = str(answer.error.get("code", response.status))
                problem = f"answered with the error {code!r:.80}"
                if wait > _LONGEST_WAIT:
                    raise _outage(f"asks us to wait more than {_LONGEST_WAIT} seconds")
                if code not in _BUSY:
                    raise _outage(problem)
            try:
                retry = retry.increment("GET", response=response, error=error)
            except MaxRetryError:
                raise _outage(problem) from None
            retry.sleep(response)


def _read(response: urllib3.BaseHTTPResponse) -> bytes:
    body = bytearray()
    deadline = time.monotonic() + _TIMEOUT
    while chunk := response.read1(1 << 16, decode_content=True):
        body += chunk
        if len(body) > _ANSWER_BYTES or time.monotonic() > deadline:
            response.close()
            raise _outage("sent an answer that is too large or too slow")
    return bytes(body)


def _batches(titles: dict[str, str]) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    size = 0
    for tag, title in titles.items():
        length = len(quote(f"{title}|", safe=""))
        if len(batch) == _BATCH or size + length > _BATCH_BYTES:
            yield batch
            batch, size = {}, 0
        batch[tag] = title
        size += length
    if batch:
        yield batch


def _outage(problem: str) -> UnavailableError:
    return UnavailableError(
        f"Wikipedia {problem}, so the tags were not looked up. Try again later, check "
        "GENDERLENS_WIKIPEDIA_URL, or work offline with --tag-genders FILE --no-wikipedia."
    )

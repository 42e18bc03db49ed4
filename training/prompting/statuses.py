"""Naming what a server means by an error. Servers share few codes, so their words are read too."""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import regex

from training.prompting.failures import Failed
from training.spec.chat import Trouble
from workbench.writing.text import typed

LONGEST_QUOTE = 200
TOO_LONG = regex.compile(
    r"context[ _](?:length|size|window)|(?:prompt|input) (?:is )?too long|maximum (?:prompt|model) length"
    r"|input token count.{0,40}exceeds|reduce the length|max_new_tokens.{0,9}must be|request too large",
    regex.I,
)
CONTEXT = regex.compile(r'(?:"n_ctx": ?|context (?:length|size) (?:is (?:only )?|of |\()|tokens > )(\d{3,8})')
NO_CREDIT = regex.compile(r"insufficient_quota|credit balance|insufficient (?:credit|balance)", regex.I)
RETRY_DELAY = regex.compile(r'"retryDelay": ?"(\d{1,6})')
REFUSED = {
    "max_tokens": regex.compile(r"use .?max_completion_tokens", regex.I),
    "temperature": regex.compile(r"temperature", regex.I),
    "system": regex.compile(
        r"system (?:role|message)|not support .system|roles must alternate|developer instr", regex.I
    ),
}


def refused(status: int, body: str) -> set[str]:
    """What the request should do without."""
    said = _message(body) if status in (400, 422, 500) else ""
    return {name for name, pattern in REFUSED.items() if pattern.search(said)}


def failure(status: int, body: str, retry_after: str, key: str) -> Failed:
    said = _message(body)
    said = " ".join(typed(said.replace(key, "[key]") if key else said).split())[:LONGEST_QUOTE].rstrip(".")
    quoted = f"{status}, “{said}”" if said else str(status)
    if 300 <= status < 400:
        return Failed(
            Trouble.ADDRESS,
            "The server sends requests elsewhere, which is not followed: give its final address.",
        )
    if status == 402 or NO_CREDIT.search(body):
        return Failed(
            Trouble.QUOTA, "The account at the model's server has no credit left: add some, then try again."
        )
    # Its words are not quoted: some servers repeat a part of the key.
    if status in (401, 403) or (status == 400 and "api key" in body.lower()):
        return Failed(
            Trouble.KEY, f"The server refused the key ({status}): check it, and that it may use this model."
        )
    if status in (404, 405):
        return Failed(
            Trouble.ADDRESS,
            f"The server has no such model or path ({quoted}): check the model's name, "
            "and the address, which usually ends in /v1.",
        )
    if status == 429:
        wait = _wait(retry_after, body)
        when = f"in {wait / 60:.0f} minutes" if wait > 90 else "later"
        return Failed(
            Trouble.RATE_LIMIT, f"The server's rate limit was reached: try again {when}.", wait=wait
        )
    if status == 413 or TOO_LONG.search(body):
        return Failed(
            Trouble.CONTEXT,
            f"The prompt is too long for the server ({quoted}): set the model's context to what it has.",
            context=int(named[1]) if (named := CONTEXT.search(body)) else 0,
        )
    if status in (408, 504):
        return Failed(Trouble.TIMEOUT, f"The server gave up waiting for the model ({status}): try again.")
    if status >= 500:
        return Failed(
            Trouble.SERVER, f"The server failed ({quoted}): try again later.", wait=_wait(retry_after, body)
        )
    return Failed(
        Trouble.REJECTED, f"The server rejected the request ({quoted}): check the model's settings."
    )


def _message(body: str) -> str:
    """Only an error in JSON is quoted: another page at the address is none of the asker's business."""
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    while said and isinstance(said, list | dict):
        said = (
            said[0]
            if isinstance(said, list)
            else said.get("error") or said.get("message") or said.get("detail")
        )
    return said if isinstance(said, str) else ""


def _wait(retry_after: str, body: str) -> float:
    if regex.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return int(delay[1]) + 1 if (delay := RETRY_DELAY.search(body)) else 0

"""Limits on what a fuzzed request may ask of the server."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from schemathesis.core import NOT_SET

LONGEST_WAIT = 120


def with_url(body: object, url: str, field: str = "url") -> Any:
    """A channel's body in which no address but `url` could be read, however it is parsed."""
    if isinstance(body, dict):
        return body | {field: url} if field in body else body
    if isinstance(body, str | bytes | list):
        return type(body)()
    # Whatever else Schemathesis can send, such as its wrapper of raw bytes, is dropped.
    return body if body is NOT_SET or isinstance(body, int | float) else None


def shorten_wait(query: dict[str, Any]) -> None:
    """Make a long poll short, and leave a `wait` that is out of range for the server to refuse."""
    waits = query.get("wait")
    for wait in waits if isinstance(waits, list) else [waits]:
        with suppress(ValueError):
            if 0 < float(str(wait)) <= LONGEST_WAIT:
                query["wait"] = 0.01


def uuid_in(value: object) -> UUID | None:
    try:
        return UUID(str(value))
    except ValueError:
        return None

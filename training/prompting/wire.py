"""One request to a server, bounded in time and size, that takes nothing from the environment."""

import time
from collections.abc import Iterator
from typing import Any

import httpx2
import openai

from training.prompting.failures import Failed, Usage
from training.spec.chat import Trouble

MAX_BYTES = 2 * 2**20
CONNECT_SECONDS = 10


class Wire:
    def __init__(self, url: str, key: str, seconds: float) -> None:
        self._key, self._seconds = key, seconds
        self._client = openai.OpenAI(
            base_url=url,
            api_key="unused",
            max_retries=0,
            timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            http_client=httpx2.Client(
                follow_redirects=False,
                trust_env=False,
                event_hooks={"request": [self._set_headers], "response": [self._set_bounds]},
            ),
        )

    def post(self, request: dict[str, Any], most: Usage) -> tuple[int, str, bytes]:
        """The status, Retry-After and the body. A request that may have been worked on costs `most`."""
        try:
            response = self._client.post("/chat/completions", body=request, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError, _Unreadable) as error:
            # The cause is dropped, because it holds the request and so the key.
            raise self._failure(error.__cause__ or error, most) from None
        return response.status_code, response.headers.get("Retry-After", ""), response.content

    def close(self) -> None:
        self._client.close()

    def _set_headers(self, request: httpx2.Request) -> None:
        """The library adds headers from OPENAI_… variables, which were not meant for this server."""
        kept = {name: request.headers[name] for name in ("Host", "Content-Length")}
        kept |= {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "Kusanya"}
        kept["Accept-Encoding"] = "identity"
        request.headers = httpx2.Headers(
            kept | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        )
        request.extensions["deadline"] = time.monotonic() + self._seconds

    def _set_bounds(self, response: httpx2.Response) -> None:
        # What is compressed could unpack to any size.
        if response.headers.get("Content-Encoding", "identity") != "identity":
            raise _Unreadable("compressed, though it was asked not to be")
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Bounded(response.stream, response.request.extensions["deadline"])

    def _failure(self, cause: BaseException, most: Usage) -> Failed:
        if isinstance(cause, _Unreadable):
            return Failed(
                Trouble.MALFORMED, f"The server's reply was {cause}: check its address.", usage=most
            )
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            what = (
                "has a certificate that is not trusted"
                if "CERTIFICATE" in str(cause)
                else "cannot be reached"
            )
            return Failed(Trouble.UNREACHABLE, f"The model's server {what}: check it and its address.")
        if isinstance(cause, httpx2.TimeoutException):
            return Failed(
                Trouble.TIMEOUT,
                f"The model did not answer within {self._seconds:g} seconds: try again, or use a faster one.",
                usage=most,
            )
        return Failed(Trouble.SERVER, "The server broke off its reply: try again later.", usage=most)


class _Unreadable(Exception):
    pass


class _Bounded(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_BYTES:
                raise _Unreadable(f"longer than {MAX_BYTES // 2**20} MB")
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("")
            yield chunk

    def close(self) -> None:
        self._stream.close()

"""One request to a server, bounded in time and size, that takes nothing from the environment."""

import time
from contextlib import suppress
from typing import Any

import httpx2

from training.prompting import addresses
from training.prompting.failures import Failed, Usage
from training.spec.chat import Trouble

MAX_BYTES = 2 * 2**20
CONNECT_SECONDS = 10
HEADERS = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "Kusanya"}


class Wire:
    def __init__(self, url: str, key: str, seconds: float) -> None:
        self._url, self._seconds = f"{url}/chat/completions", seconds
        self._client = httpx2.Client(
            headers=HEADERS | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            transport=_Vetted(trust_env=False),
            trust_env=False,
        )

    def post(self, request: dict[str, Any], most: Usage) -> tuple[int, str, bytes]:
        """The status, Retry-After and the body. A request that may have been worked on costs `most`."""
        deadline = time.monotonic() + self._seconds
        try:
            with self._client.stream("POST", self._url, json=request) as response:
                body = _body(response, deadline)
        except (httpx2.HTTPError, httpx2.InvalidURL, _Unreadable) as error:
            # The cause is dropped, because it holds the request and so the key.
            raise self._failure(error, most) from None
        return response.status_code, response.headers.get("Retry-After", ""), body

    def close(self) -> None:
        self._client.close()

    def _failure(self, cause: Exception, most: Usage) -> Failed:
        if isinstance(cause, _Unreadable):
            return Failed(
                Trouble.MALFORMED, f"The server's reply was {cause}: check its address.", usage=most
            )
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.InvalidURL):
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


class _Vetted(httpx2.HTTPTransport):
    """Connects to the very numbers that were checked. The certificate must still be for the name."""

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        try:
            *others, last = addresses.resolve(host)
        except OSError as error:
            raise httpx2.ConnectError("Its name was not found.") from error
        request.extensions["sni_hostname"] = host
        for number in others:
            request.url = request.url.copy_with(host=number)
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return super().handle_request(request)
        request.url = request.url.copy_with(host=last)
        return super().handle_request(request)


class _Unreadable(Exception):
    pass


def _body(response: httpx2.Response, deadline: float) -> bytes:
    # What is compressed could unpack to any size.
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise _Unreadable("compressed, though it was asked not to be")
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > MAX_BYTES:
            raise _Unreadable(f"longer than {MAX_BYTES // 2**20} MB")
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("")
    return bytes(body)

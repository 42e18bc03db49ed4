"""The client against a stand-in server. The errors are worded as real servers word them."""

import gzip
import logging
import socket
import time
import traceback
from contextlib import closing
from dataclasses import replace
from email.utils import formatdate

import pytest

from tests.chat_server import Sent, chat_server, error, said
from tests.training.prompting import toy
from training.prompting.asking import ask
from training.prompting.evidence import Part, Piece, Rank
from training.prompting.failures import Usage
from training.prompting.server import Server
from training.prompting.tasks import Task
from training.spec.chat import Trouble
from workbench.errors import Refusal

KEY = "made-up-key-0123456789"
GOOD = "The dogs saw the child."
REQUEST, FOUND = toy.find(Task.FROM, "kumari nopita wari")
RULES = [Piece(Part.GRAMMAR, str(n), "a rule " * 100, rank=Rank.PASSAGE) for n in range(12)]
LONG = replace(FOUND, pieces=FOUND.pieces + RULES)


def asked(*script, found=FOUND, context=8192, seconds=20, key=KEY, **options):
    waits = []
    with chat_server(*script) as stand_in:
        server = Server(stand_in.url, "tiny", key, context=context, seconds=seconds)
        with closing(server):
            outcome = ask(server, REQUEST, found, sleep=waits.append, **options)
    assert bool(outcome.answer) != bool(outcome.failure)
    return outcome, stand_in, waits


def words(request):
    return sum(len(message["content"].split()) for message in request["messages"])


def test_an_answer_comes_with_its_exact_prompt_and_its_cost():
    outcome, stand_in, _ = asked(GOOD)
    assert (outcome.answer, outcome.usage) == (GOOD, Usage(100, 10))
    messages = [message.model_dump() for message in outcome.prompt.messages]
    most = outcome.prompt.answer_tokens
    assert stand_in.requests == [
        {"model": "tiny", "messages": messages, "max_tokens": most, "temperature": 0}
    ]
    assert stand_in.headers[0]["authorization"] == f"Bearer {KEY}"


def test_nothing_is_taken_from_the_environment(monkeypatch):
    with chat_server(GOOD) as other:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: ambient\nAuthorization: ambient")
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        outcome, stand_in, _ = asked(GOOD, key="")
    assert (outcome.answer, other.requests) == (GOOD, [])
    assert "ambient" not in str(stand_in.headers)
    assert "authorization" not in stand_in.headers[0]


def test_a_redirect_is_not_followed():
    with chat_server(GOOD) as other:
        outcome, *_ = asked(Sent(b"", 307, {"Location": f"{other.url}/chat/completions"}))
    assert (outcome.failure.trouble, other.requests) == (Trouble.ADDRESS, [])


@pytest.mark.parametrize(
    ("sent", "trouble", "tries"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), Trouble.KEY, 1),
        (error(400, f"Bad field in {KEY}"), Trouble.REJECTED, 1),
        (error(404, 'model "tiny" not found, try pulling it first'), Trouble.ADDRESS, 1),
        (error(429, "You exceeded your current quota.", code="insufficient_quota"), Trouble.QUOTA, 1),
        (error(402, "Insufficient Balance"), Trouble.QUOTA, 1),
        (error(429, "Rate limit reached"), Trouble.RATE_LIMIT, 5),
        (error(429, headers={"Retry-After": "3600"}), Trouble.RATE_LIMIT, 1),
        (error(503, "Loading model"), Trouble.SERVER, 4),
        (Sent(b"<html>Bad gateway</html>", 502), Trouble.SERVER, 4),
        (error(200, "Provider returned error", code=502), Trouble.SERVER, 4),
        (replace(said(GOOD), breaks_off=True), Trouble.SERVER, 4),
        (said("The dogs", "abort"), Trouble.SERVER, 4),
        (error(504), Trouble.TIMEOUT, 2),
        (Sent(b"<html>Welcome</html>"), Trouble.MALFORMED, 2),
        (Sent({"choices": []}), Trouble.MALFORMED, 2),
        (Sent({"choices": [{"message": {"content": 5}}]}), Trouble.MALFORMED, 2),
        (said("a" * 3_000_000), Trouble.MALFORMED, 2),
        (Sent(b"a" * 3_000_000, 500), Trouble.MALFORMED, 2),
        (Sent(gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"}), Trouble.MALFORMED, 2),
        (said(""), Trouble.EMPTY, 2),
        (said(None, reasoning_content=GOOD), Trouble.EMPTY, 2),
        (said(f"<think>{GOOD}</think>\n"), Trouble.EMPTY, 2),
        (said("The dogs saw", "length"), Trouble.CUT, 2),
        (said(f"<think>{GOOD}"), Trouble.CUT, 2),
        (said(None, refusal="No."), Trouble.DECLINED, 1),
        (said("The dogs", "content_filter"), Trouble.DECLINED, 1),
        (said("kumari nopita wari"), Trouble.ECHO, 1),
    ],
)
def test_a_failure_is_named_and_never_shows_the_key(sent, trouble, tries, caplog):
    with caplog.at_level(logging.DEBUG):
        outcome, stand_in, _ = asked(sent)
    assert (outcome.failure.trouble, len(stand_in.requests)) == (trouble, tries)
    assert KEY not in "".join(traceback.format_exception(outcome.failure)) + caplog.text


@pytest.mark.parametrize("slow", [{"pause": 30}, {"pause": 0.05, "pieces": 100}])
def test_a_silent_or_trickling_server_times_out_and_may_have_charged(slow):
    outcome, *_ = asked(replace(said(GOOD), **slow), seconds=0.2)
    assert outcome.failure.trouble is Trouble.TIMEOUT
    assert outcome.usage == Usage(2 * outcome.prompt.tokens, 2 * outcome.prompt.answer_tokens, estimated=True)


def test_a_server_that_is_not_running_costs_nothing():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with closing(Server(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", "tiny")) as server:
            outcome = ask(server, REQUEST, FOUND, sleep=lambda seconds: None)
    assert (outcome.failure.trouble, outcome.usage) == (Trouble.UNREACHABLE, Usage())


def test_it_waits_as_long_as_it_is_told_and_longer_each_time():
    in_a_minute = formatdate(time.time() + 60, usegmt=True)
    in_the_body = Sent([{"error": {"message": "You exceeded your current quota", "retryDelay": "26s"}}], 429)
    told = [error(429, headers={"Retry-After": value}) for value in ("7", in_a_minute, "soon")]
    outcome, _, waits = asked(*told[:2], in_the_body, told[2], error(500), error(500), GOOD)
    assert outcome.answer == GOOD
    assert waits == [7, pytest.approx(45, abs=15), 27, 27, 1, 3]


def test_failed_tries_are_paid_for_and_each_is_allowed_first():
    allowed, spent = [], []
    script = said("", usage=(90, 1)), said("The", "length", (90, 50)), said(GOOD, usage=(90, 7))
    outcome, stand_in, _ = asked(*script, allow=allowed.append, spend=spent.append)
    assert (outcome.answer, outcome.usage) == (GOOD, Usage(270, 58))
    assert spent == [Usage(90, 1), Usage(90, 50), Usage(90, 7)]
    limits = [request["max_tokens"] for request in stand_in.requests]
    assert limits == [most.completion_tokens for most in allowed] == [182, 182, 546]


def test_a_try_that_is_not_allowed_is_not_sent():
    def allow(most):
        raise Refusal("The cap is reached.")

    with pytest.raises(Refusal, match="cap"):
        asked(lambda request: pytest.fail("It was sent."), allow=allow)


def test_a_given_size_of_answer_is_never_exceeded():
    outcome, stand_in, _ = asked(said("The", "length"), answer_tokens=20)
    assert (outcome.failure.trouble, [r["max_tokens"] for r in stand_in.requests]) == (Trouble.CUT, [20])


@pytest.mark.parametrize(
    "thinking",
    [
        {"content": "", "reasoning": "Hm"},
        {"content": None, "reasoning_content": "Hm"},
        {"content": "<think>Hm"},
    ],
)
def test_a_model_that_thinks_gets_room_from_then_on(thinking):
    script = said(finish="length", **thinking), f"<think>Or: The cat.</think>\n\n{GOOD}"
    with chat_server(*script) as stand_in, closing(Server(stand_in.url, "tiny", context=32_000)) as server:
        assert [ask(server, REQUEST, FOUND).answer for _ in range(2)] == [GOOD, GOOD]
    assert [request["max_tokens"] for request in stand_in.requests] == [182, 4278, 4278]


def test_missing_counts_are_estimated_high_and_hidden_reasoning_is_counted():
    outcome, *_ = asked(said(GOOD, usage=None))
    assert outcome.usage == Usage(outcome.prompt.tokens, outcome.prompt.answer_tokens, estimated=True)
    (hidden := said(GOOD)).body["usage"]["total_tokens"] = 500
    assert asked(hidden)[0].usage == Usage(100, 400)


def test_content_in_parts_is_joined_without_the_thinking():
    parts = [{"type": "thinking", "thinking": [{"text": "Hm"}]}, {"type": "text", "text": GOOD}]
    assert asked(said(parts))[0].answer == GOOD


def test_what_a_server_refuses_is_left_out_from_then_on():
    def fussy(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return error(400, "System role not supported") if request["messages"][0]["role"] == "system" else GOOD

    with chat_server(fussy) as stand_in, closing(Server(stand_in.url, "tiny")) as server:
        first, second = ask(server, REQUEST, FOUND), ask(server, REQUEST, FOUND)
    assert (first.answer, second.answer, len(stand_in.requests)) == (GOOD, GOOD, 5)
    system, opening, *turns = (message.model_dump() for message in second.prompt.messages)
    messages = [{"role": "user", "content": f"{system['content']}\n\n{opening['content']}"}, *turns]
    assert stand_in.requests[-1] == {"model": "tiny", "messages": messages, "max_completion_tokens": 182}


@pytest.mark.parametrize(
    ("too_long", "context"),
    [
        (error(400, "the request exceeds the available context size", n_ctx=2048), 2048),
        (Sent({"message": "This model's maximum context length is 2048 tokens. However, …"}, 400), 2048),
        (error(400, "prompt is too long: 3000 tokens > 2048 maximum"), 2048),
        (error(400, "Your input is too big.", code="context_length_exceeded"), 8192),
        (Sent(b"", 413), 8192),
    ],
)
def test_a_prompt_that_is_too_long_is_trimmed_and_sent_again(too_long, context):
    def small(request):
        return too_long if words(request) > 1500 else GOOD

    with chat_server(small) as stand_in, closing(Server(stand_in.url, "tiny", context=8192)) as server:
        outcome = ask(server, REQUEST, LONG)
    assert (outcome.answer, server.context) == (GOOD, context)
    assert {piece.part for piece in outcome.prompt.left_out} == {Part.GRAMMAR}
    assert stand_in.requests[-1]["messages"][1]["content"] == outcome.prompt.messages[1].content


@pytest.mark.parametrize("kept", [2048, 2047, 1026, 1002, 777])
def test_a_prompt_that_ollama_cut_in_silence_is_trimmed_and_sent_again(kept):
    def ollama(request):
        whole = words(request) <= 2048
        counted = words(request) if whole else kept
        return said(GOOD if whole else "A guess.", usage=(counted, 5), fingerprint="fp_ollama")

    outcome, stand_in, _ = asked(ollama, found=LONG)
    assert outcome.answer == GOOD
    assert outcome.prompt.left_out
    assert outcome.usage.completion_tokens == 5 * len(stand_in.requests)


@pytest.mark.parametrize("counts", [(0,), (12,), (300, 8), (300, 2600), (3072, 3088)])
def test_a_cached_prompt_or_a_round_count_raises_no_false_alarm(counts):
    script = [said(GOOD, usage=(count, 5), fingerprint="fp_ollama") for count in counts]
    outcome, stand_in, _ = asked(*script, found=LONG)
    assert (outcome.answer, outcome.prompt.left_out, len(stand_in.requests)) == (GOOD, [], len(counts))


def test_a_request_that_cannot_fit_is_not_sent():
    outcome, stand_in, _ = asked(GOOD, context=200)
    assert (outcome.failure.trouble, outcome.prompt, stand_in.requests) == (Trouble.CONTEXT, None, [])


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:8080",
        "ftp://localhost",
        "http://",
        "http://a b/",
        "http://localhost:x",
        "http://[",
        "http://a..b",
        "http://localhost:0",
    ],
)
def test_an_ill_formed_address_is_refused(url):
    with pytest.raises(Refusal, match="not a server's address"):
        Server(url, "tiny")


def resolving(monkeypatch, *numbers):
    """Every name has these numbers. Returns the names that were looked up."""
    names = []

    def look_up(host, port, *_):
        names.append(host)
        found = [host] if host in numbers else numbers
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (number, port)) for number in found]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


@pytest.mark.parametrize("number", ["169.254.0.1", "::ffff:169.254.0.1", "fe80::1%eth0", "100.100.100.200"])
def test_a_name_that_leads_to_a_barred_address_is_not_connected_to(number, monkeypatch):
    with closing(Server("http://models.invalid/v1", "tiny")) as server:
        resolving(monkeypatch, "127.0.0.1", number)
        monkeypatch.delattr(socket, "socket")
        outcome = ask(server, REQUEST, FOUND)
    assert (outcome.failure.trouble, outcome.usage) == (Trouble.ADDRESS, Usage())
    assert "leads to a link-local or cloud metadata address" in str(outcome.failure)


def test_a_name_is_looked_up_once_and_its_numbers_are_tried_in_turn(monkeypatch):
    connect = socket.create_connection

    def only_the_stand_in(address, *args, **more):
        if address[0] != "127.0.0.1":
            raise ConnectionRefusedError
        return connect(address, *args, **more)

    with chat_server(GOOD) as stand_in:
        names, url = (
            resolving(monkeypatch, "::1", "127.0.0.1"),
            stand_in.url.replace("127.0.0.1", "m.invalid"),
        )
        monkeypatch.setattr(socket, "create_connection", only_the_stand_in)
        with closing(Server(url, "tiny")) as server:
            assert ask(server, REQUEST, FOUND).answer == GOOD
    assert names.count("m.invalid") == 1 and url == f"http://{stand_in.headers[0]['host']}/v1"


def test_a_count_that_cannot_be_true_is_not_charged():
    outcome, _, _ = asked(said(GOOD, usage=(10**20, 5)))
    assert outcome.usage == Usage(outcome.prompt.tokens, outcome.prompt.answer_tokens, estimated=True)


def test_an_ill_formed_key_is_refused_without_being_shown():
    with pytest.raises(Refusal, match="copy it again") as refused:
        Server("http://localhost/v1", "tiny", f"{KEY}\nX: é")
    assert KEY not in str(refused.value)


def test_the_whole_path_may_be_given():
    with chat_server(GOOD) as stand_in, closing(Server(f"{stand_in.url}/chat/completions", "tiny")) as server:
        assert ask(server, REQUEST, FOUND).answer == GOOD

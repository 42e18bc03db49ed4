"""What submitting reads and writes. Each is one statement, whatever the size of the batch.

These tables can outgrow PostgreSQL's statistics, so the statements leave it little to misjudge. OFFSET 0
keeps a subquery as one look-up for each row. A value in a SELECT of its own is planned for as a typical one:
a new person or project would otherwise seem to have no rows, and all their rows would be read each time.
"""

from collections.abc import Callable, Collection, Sequence, Sized
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from collection.tasks import verdicts
from collection.tasks.kinds import KINDS, Kind
from collection.tasks.steps import Answer, Options, Payload, Step
from workbench.projects import sql

STANDING = """
    SELECT EXISTS (SELECT FROM projects_consent WHERE person_id = %(person)s AND withdrawn_at IS NULL),
        (SELECT id FROM projects_source WHERE project_id = %(project)s AND key = %(key)s AND key <> '')
"""
TURNS = """
    SELECT json_build_array(
        turn.id, turn.prompt_id, prompt.campaign_id, campaign.kind, campaign.options, campaign.votes_wanted,
        prompt.payload, prompt.known, turn.about_id,
        coalesce(turn.planted, (SELECT answer FROM tasks_contribution WHERE id = turn.about_id)),
        turn.rate, turn.unit, turn.most,
        (SELECT alphabet FROM projects_writingsystem
            WHERE id = campaign.writing_system_id AND turn.unit = 'word')
    )::text
    FROM unnest((SELECT %(turns)s::bigint[])) asked,
        LATERAL (SELECT * FROM tasks_assignment WHERE id = asked OFFSET 0) turn,
        LATERAL (SELECT * FROM tasks_prompt WHERE id = turn.prompt_id OFFSET 0) prompt,
        LATERAL (SELECT * FROM tasks_campaign WHERE id = prompt.campaign_id OFFSET 0) campaign
    WHERE turn.payee_id = %(person)s
"""
EARLIER = """
    SELECT json_build_array(client_id, assignment_id, author_id, attempt, answer, status, flags, unpaid)::text
    FROM unnest((SELECT %(ids)s::uuid[])) asked, LATERAL (
        SELECT * FROM tasks_contribution WHERE project_id = (SELECT %(project)s) AND client_id = asked
        OFFSET 0
    ) same_id
    UNION
    SELECT json_build_array(client_id, assignment_id, author_id, attempt, answer, status, flags, unpaid)::text
    FROM unnest((SELECT %(turns)s::bigint[])) asked, LATERAL (
        SELECT * FROM tasks_contribution WHERE assignment_id = asked OFFSET 0
    ) same_turn
"""
ATTACHED = """
    SELECT media.hash, attachment.seconds, attachment.flags
    FROM tasks_attachment attachment JOIN corpus_media media ON media.id = attachment.media_id
    WHERE attachment.person_id = %(person)s
        AND media.project_id = %(project)s AND media.hash = ANY(%(hashes)s)
"""
# An answer holds its prompt's place for good, however late it comes. A skip frees the place.
STORE = """
    WITH new AS (
        SELECT * FROM ROWS FROM (json_to_recordset(%(rows)s::json) AS (
            client_id uuid, assignment bigint, campaign bigint, prompt bigint, attempt smallint, answer jsonb,
            status text, fingerprint bigint, audio text, seconds float, flags text[], votes_open smallint,
            passed boolean, worth bigint, own_words boolean, original boolean
        )) WITH ORDINALITY
    ), held AS (
        UPDATE tasks_assignment SET done = true,
            holds_until = CASE WHEN id IN (SELECT assignment FROM new WHERE status = 'skipped')
                THEN statement_timestamp() END,
            reserved = CASE WHEN earned > 0 THEN 0 ELSE (%(worths)s::jsonb ->> id::text)::bigint END
        WHERE id = ANY(ARRAY(SELECT assignment FROM new WHERE status <> 'replaced'))
    )
    INSERT INTO tasks_contribution (
        project_id, author_id, scribe_id, source_id, received_at, disputed, reason, remark, client_id,
        assignment_id, campaign_id, attempt, answer, status, fingerprint, audio, seconds, votes_open, passed,
        worth, flags
    )
    SELECT %(project)s, %(author)s, %(scribe)s, %(source)s, statement_timestamp(), false, '', '',
        client_id, assignment, campaign, attempt, answer, status, fingerprint, audio, seconds, votes_open,
        passed, worth,
        CASE WHEN 'duplicate' <> ALL(flags) AND (
            own_words AND EXISTS (
                SELECT FROM tasks_contribution old WHERE old.author_id = (SELECT %(author)s)
                AND old.fingerprint = new.fingerprint AND old.assignment_id <> new.assignment OFFSET 0
            ) OR audio <> '' AND EXISTS (
                SELECT FROM tasks_contribution old WHERE old.project_id = (SELECT %(project)s)
                AND old.audio <> '' AND old.audio = new.audio AND old.assignment_id <> new.assignment OFFSET 0
            ) OR original AND EXISTS (
                SELECT FROM tasks_assignment turn WHERE turn.prompt_id = new.prompt
                AND turn.id <> new.assignment AND new.fingerprint IN (
                    SELECT fingerprint FROM tasks_contribution WHERE assignment_id = turn.id OFFSET 0
                )
            )
        ) THEN flags || '{duplicate}' ELSE flags END
    FROM new ORDER BY ordinality
"""
REPLACE = """
    UPDATE tasks_contribution SET status = 'replaced', votes_open = 0
    WHERE project_id = (SELECT %(project)s) AND client_id = ANY(ARRAY(SELECT unnest(%(ids)s::uuid[])))
"""


class Turn(Struct, array_like=True):
    """An assignment, with what it takes to check an answer to it."""

    id: int
    prompt: int
    campaign: int
    kind_name: str
    options: Options
    votes_wanted: int
    payload: Payload
    known: list[str]
    about: int | None
    reviewed: Answer | None
    """The answer to judge, if this is a review."""
    rate: int = 0
    unit: str = "item"
    most: int = 0
    alphabet: list[str] | None = None

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_name]

    @property
    def erased(self) -> bool:
        """Whether the prompt, or the answer to judge, has been erased since it was given out."""
        return self.reviewed == {} or (self.payload == Payload() and not self.kind.unasked)

    @property
    def steps(self) -> Sequence[Step]:
        task = self.kind.steps(self.options, self.payload)
        return task if self.reviewed is None else verdicts.steps(task, self.reviewed)


class Stored(Struct, array_like=True):
    client_id: UUID
    assignment: int
    author: int
    attempt: int
    answer: Answer
    status: str
    flags: list[str]
    unpaid: bool


class New(Stored, array_like=False):
    campaign: int
    prompt: int
    seconds: float | None
    worth: int = 0
    fingerprint: int | None = None
    audio: str = ""
    votes_open: int = 0
    passed: bool | None = None
    own_words: bool = False
    """Whether to look for the same text among its author's other answers."""
    original: bool = False
    """Whether to look for it among others' answers to the prompt."""


def _ask(batch: Sized) -> Callable[..., list[Any]]:
    """Beside a batch's work, planning it afresh costs little."""
    return sql.often if len(batch) == 1 else sql.rows


def standing(person: int, source_key: str) -> tuple[bool, int | None]:
    """Whether the person consents, and their source if it has been made."""
    return sql.often(STANDING, person=person, key=source_key)[0]


def turns(ids: Collection[int], person: int) -> dict[int, Turn]:
    found = (msgspec.json.decode(row, type=Turn) for (row,) in _ask(ids)(TURNS, turns=[*ids], person=person))
    return {turn.id: turn for turn in found}


def earlier(ids: Collection[UUID], turns: Collection[int]) -> list[Stored]:
    return [
        msgspec.json.decode(row, type=Stored) for (row,) in _ask(ids)(EARLIER, ids=[*ids], turns=[*turns])
    ]


def attached(hashes: Collection[str], person: int) -> dict[str, tuple[float, list[str]]]:
    """The length and flags of each of these recordings that the person has sent."""
    rows = sql.rows(ATTACHED, hashes=[*hashes], person=person) if hashes else []
    return {digest: (seconds, flags) for digest, seconds, flags in rows}


def store(rows: Sequence[New], replaced: Collection[UUID], **who: int | None) -> None:
    if replaced:
        sql.rows(REPLACE, ids=[*replaced])
    worths = {row.assignment: row.worth for row in rows if row.status != "replaced"}
    _ask(rows)(
        STORE, rows=msgspec.json.encode(rows).decode(), worths=msgspec.json.encode(worths).decode(), **who
    )

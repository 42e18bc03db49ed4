"""Write a snapshot folder from plain rows."""

import hashlib

from training.spec.rows import (
    ExampleRow,
    ForeignRow,
    GlossedRow,
    GlosserRow,
    InstructionRow,
    LabelledRow,
    Manifest,
    PairRow,
    Part,
    SenseRow,
    TextRow,
    WordRow,
)


def write_snapshot(folder, rows, systems=("sw",)):
    folder.mkdir(parents=True, exist_ok=True)
    parts = {}
    for kind in (
        WordRow,
        TextRow,
        ForeignRow,
        PairRow,
        LabelledRow,
        GlosserRow,
        SenseRow,
        GlossedRow,
        ExampleRow,
        InstructionRow,
    ):
        lines = [row.model_dump_json().encode() + b"\n" for row in rows if type(row) is kind]
        kind.path(folder).write_bytes(b"".join(lines))
        parts[kind.part] = Part(rows=len(lines), sha256=hashlib.sha256(b"".join(lines)).hexdigest())
    manifest = Manifest(language=systems[0], writing_systems=list(systems), parts=parts, sources=[])
    Manifest.path(folder).write_text(manifest.model_dump_json())
    return folder

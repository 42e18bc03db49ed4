"""Real dictionaries in, out and back again, checked by comparisons that share no code with the readers."""

import csv
import io
import os
import re
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

import django
import pycldf
from lxml import etree

from benchmarks import compare_lift, compare_toolbox
from benchmarks.harness import Figures, data_folder

# Each file under formats/, its language, and what a user must say of it.
FILES: dict[str, tuple[str, dict[str, Any]]] = {
    "lift/AllFLExFields/AllFLExFields.lift": ("th", {}),
    "lift/Gusillaay.zip": ("gsl", {}),
    "lift/Natqgu.zip": ("ntu", {}),
    "lift/Resembli/Resembli.lift": ("ags", {}),
    "lift/Sena/Sena.lift": ("seh", {}),
    "lift/apalai.lift": ("apy", {}),
    "lift/biatah-wesay.lift": ("bth", {}),
    "lift/tha-food.lift": ("th", {}),
    "sfm/chintang.sfm": ("ctn", {}),
    "sfm/hdi.sfm": ("xed", {}),
    "sfm/kalamang.sfm": ("kgv", {}),
    "sfm/palula.sfm": ("phl", {}),
    "sfm/pemon-shoebox.db": ("aoc", {"encoding": "windows-1252"}),
    "cldf/hdi/cldf-metadata.json": ("xed", {}),
    "cldf/kalamang/cldf-metadata.json": ("kgv", {}),
    "wordlist/enggano-holle-forms.csv": ("eno", {}),
    "wordlist/gatitos-ks_en.tsv": ("ks", {}),
    "wordlist/gatitos-ti_en.tsv": ("ti", {}),
    "wordlist/medialengua.xlsx": ("mue", {}),
}
EDITS = 10


def manifest_count(data: Path, name: str) -> int:
    with (data / "MANIFEST.tsv").open(encoding="utf-8") as file:
        counts = {
            row["path"]: row["counts"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        }
    stated = counts[f"formats/{name}".replace("cldf-metadata.json", "entries.csv")]
    return int(stated.split(";")[0].rpartition("=")[2]) - ("incl_header" in stated)


class Trial:
    """One file in a project of its own. Each check returns what is wrong."""

    def __init__(self, path: Path, owner: Any, options: dict[str, Any]) -> None:
        from lexicon.exchange.choices import Choices
        from lexicon.formats.dictionaries import File

        self.owner, self.choices = owner, Choices("dictionary", **options)
        self.file = File.of(path.read_bytes(), path.name).at(path)
        self.format = self.file.format(self.choices.for_reader(owner.project))
        self.encoding = options.get("encoding", "utf-8")

    def load(self, data: bytes | None = None, **changed: Any) -> Any:
        from dataclasses import replace

        from lexicon.exchange.importing import import_file

        file = self.file if data is None else replace(self.file, data=data)
        return import_file(file, replace(self.choices, **changed), by=self.owner)

    def export(self, format_: str) -> bytes:
        from lexicon.exchange.exporting import export

        export(format_, out := io.BytesIO(), by=self.owner)
        return out.getvalue()

    def differences(self, source: bytes, export: bytes) -> list[str]:
        if self.format == "lift":
            return compare_lift.differences(source, export)
        return compare_toolbox.differences(source.decode(self.encoding), export.decode())

    def again(self) -> list[str]:
        """Said in other words, so that the file is matched record by record and not known by its hash."""
        return changes(self.load(language=self.owner.project.language), 0)

    def round_trip(self) -> list[str]:
        export = self.export(self.format)
        return self.differences(self.file.data, export) + changes(self.load(export, encoding=""), 0)

    def second_exchange(self) -> list[str]:
        from lexicon.dictionary import editing
        from lexicon.dictionary.models import Entry
        from lexicon.documents.parts import copy

        source, edited = self.file.data, 0
        for turn in ("before it left", "while it was away"):
            if turn == "while it was away":
                away = self.export(self.format)
            for entry in Entry.objects.order_by("pk").iterator():
                document = copy(entry.whole)
                fields = (field for part in document.walk() for field in part.fields)
                plain = (
                    f
                    for f in fields
                    if re.fullmatch(r"[A-Za-z][A-Za-z ]{4,}[a-z]", f.text) and f.name != "relation"
                )
                once = [field for field in plain if source.count(field.text.encode()) == 1][:2]
                if len(once) < (1 if turn == "before it left" else 2):
                    continue
                ours = once[0].text.encode()
                source, once[0].text = source.replace(ours, ours + b" 1"), once[0].text + " 1"
                editing.save(entry, document, version=entry.version, by=self.owner)
                if turn == "while it was away":
                    theirs = once[1].text.encode()
                    source, away = (side.replace(theirs, theirs + b" 2") for side in (source, away))
                    edited += 1
                if edited == EDITS or turn == "before it left":
                    break
        self.edited = edited
        return changes(self.load(away, encoding=""), edited) + self.differences(
            source, self.export(self.format)
        )


def changes(report: Any, updated: int) -> list[str]:
    found = report["added"], report["updated"], report["decisions"]
    return [] if found == (0, updated, 0) else ["{} added, {} updated and {} to decide".format(*found)]


def invalid(trial: Trial, schema: etree.RelaxNG) -> list[str]:
    """Why the project's LIFT and CLDF exports fail their standards."""
    faults = [] if schema.validate(etree.fromstring(trial.export("lift"))) else [str(schema.error_log[0])]
    for format_ in ("cldf", "cldf-wordlist"):
        with (
            tempfile.TemporaryDirectory() as folder,
            zipfile.ZipFile(io.BytesIO(trial.export(format_))) as packed,
        ):
            packed.extractall(folder)
            try:
                pycldf.Dataset.from_metadata(next(Path(folder).rglob("*metadata.json"))).validate()
            except ValueError as fault:
                faults.append(f"{format_}: {fault}")
    return faults


def add_own_entry(owner: Any) -> None:
    """One made in Kusanya, with every field on every kind of part."""
    from lexicon.dictionary import editing
    from lexicon.documents.parts import Field, Part
    from lexicon.documents.vocabulary import FIELDS, KINDS, TYPED

    def part(kind: str, depth: int) -> Part:
        tags = {"own": owner.project.language, "gloss": "en", "": ""}
        fields = [
            Field(
                name,
                "2" if name == "homograph" else f"<{name}>",
                tags[FIELDS[name].language],
                "kind" * (name in TYPED),
            )
            for name in KINDS[kind].fields
        ]
        return Part(
            kind, fields=fields, parts=[part(inner, depth + 1) for inner in KINDS[kind].parts if depth < 2]
        )

    editing.save(None, part("entry", 0), by=owner)


def run(data: Path, figures: Figures) -> None:
    from workbench.projects import accounts, projects
    from workbench.projects.scoping import within

    def check(what: str, faults: list[str]) -> None:
        figures.show(f"  {what}", f"{len(faults)} faults", "none", not faults)
        print(*(f"    {fault[:200]}\n" for fault in faults[:3]), sep="", end="")

    schema = etree.RelaxNG(file=str(data / "formats/schema/lift-0.13.rng"))
    for number, (name, (language, options)) in enumerate(FILES.items()):
        owner = projects.create(
            f"p{number}", language=language, gloss_languages=["en"], by=accounts.operator()
        )
        with within(owner.project_id):
            started = time.perf_counter()
            report = (trial := Trial(data / "formats" / name, owner, options)).load()
            seconds = time.perf_counter() - started
            figure = f"{report['read']:,} ({len(report['skipped'])} skipped), {seconds:.1f} s"
            figures.show(name, figure, f"{(count := manifest_count(data, name)):,}", report["read"] == count)
            check("a second import", trial.again())
            if trial.format in ("lift", "toolbox"):
                check("export and import", trial.round_trip())
                faults = trial.second_exchange()
                check(f"{trial.edited} entries edited on both sides", faults)
            if count < 2000:
                add_own_entry(owner)
                check("valid LIFT and CLDF, with a new entry", invalid(trial, schema))


def main() -> None:
    data, figures = data_folder(__doc__), Figures("exchange")
    with tempfile.TemporaryDirectory(prefix="kusanya-bench-") as home:
        for name in ("DATABASE_URL", "BROKER_URL"):
            os.environ.pop(name, None)
        os.environ |= {"KUSANYA_HOME": home, "DJANGO_SETTINGS_MODULE": "workbench.settings"}
        django.setup()
        from workbench.command import database
        from workbench.runtime.home import Home

        with database.opened(Home.from_environment()):
            run(data, figures)
    figures.end()


if __name__ == "__main__":
    main()

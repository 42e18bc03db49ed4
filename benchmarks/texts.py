"""Import each real interlinear text, export it, and compare the two without Kusanya's own readers."""

import csv
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import compare_elan, compare_flextext, compare_interlinear
from benchmarks.harness import Figures, Installation, data_folder, installation

# Each file's language, its gloss language, and its encoding where that is not Unicode.
FILES = {
    "formats/flextext/aingae-103.xml": ("con", "en", ""),
    "formats/flextext/apalai.flextext": ("apy", "en", ""),
    "formats/flextext/kalamang.flextext": ("kgv", "en", ""),
    "formats/flextext/tuwari.xml": ("tww", "en", ""),
    "formats/eaf/evenki-chempogir.eaf": ("evn", "ru", ""),
    "formats/eaf/evenki-sergeev.eaf": ("evn", "ru", ""),
    "formats/toolbox-text/kakabe.txt": ("kke", "en", ""),
    "formats/toolbox-text/pemon-shoebox.db": ("aoc", "en", "windows-1252"),
    "formats/toolbox-text/pemon-toolbox.txt": ("aoc", "en", ""),
    "sigmorphon2023/Lezgi/lez-train-track1-uncovered": ("lez", "en", ""),
    "sigmorphon2023/Tsez/ddo-train-track2-uncovered": ("ddo", "en", ""),
}
FORMATS = {"flextext": "flextext", "eaf": "elan", "toolbox-text": "toolbox"}
SENTENCES = re.compile(r"(?:phrases|refs|ev)[=:](\d+)|^(\d+) sentences")


def stated(data: Path) -> dict[str, int]:
    with (data / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = [
            row
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["path"] in FILES
        ]
    counts = {row["path"]: SENTENCES.search(row["counts"]) or SENTENCES.search(row["notes"]) for row in rows}
    return {path: int(found[1] or found[2]) for path, found in counts.items() if found}


def trial(kusanya: Installation, slug: str, path: Path, count: int, figures: Figures, *said: str) -> None:
    language, glossed_in, encoding = said
    own = FORMATS.get(path.parent.name, "backslash")
    compare: Callable[[Path, Path], list[str]] = {
        "flextext": compare_flextext.differences,
        "elan": compare_elan.differences,
        "toolbox": partial(compare_interlinear.toolbox, encoding=encoding or "utf-8"),
        "backslash": compare_interlinear.backslash,
    }[own]
    kusanya.run("project", "create", slug, "--language", language, "--gloss-language", glossed_in)
    report, seconds = kusanya.run("import", slug, path, "--as", "interlinear", "--encoding", encoding)
    read = f"{report['read']:,} in {seconds:.1f} s"
    figures.show(f"{path.name}: sentences", read, f"{count:,}", report["read"] == count)
    figures.show("  lines reported", f"{len(report['skipped']):,}")
    with TemporaryDirectory() as folder:
        returned = 0
        for format_ in (own, *sorted({"flextext", "elan", "toolbox"} - {own})):
            several = format_ == "elan" != own
            out = Path(folder) / f"{format_}{'.zip' if several else ''}"
            kusanya.run("export", slug, "--as", "interlinear", "--format", format_, "-o", out)
            if format_ == own:
                lost = compare(path, out)
                figures.show("  lost between source and export", str(len(lost)), "0", not lost)
                print(*(f"    {line}\n" for line in lost[:5]), sep="", end="")
            back, _ = kusanya.run("import", slug, out, "--as", "interlinear")
            returned += back["added"] + back["updated"]
        figures.show("  changed by its exports coming back", str(returned), "0", not returned)


def main() -> None:
    data, figures = data_folder(__doc__), Figures("texts")
    counts = stated(data)
    with installation() as kusanya:
        for number, (name, said) in enumerate(FILES.items()):
            trial(kusanya, f"text-{number}", data / name, counts[name], figures, *said)
    figures.end()


if __name__ == "__main__":
    main()

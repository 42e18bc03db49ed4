"""Reading a bundle's result file. It was made on a machine that the project does not control."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open

from training.runs.portable.ticket import ADAPTER, REPORT, TICKET, Report
from training.spec.card import Card
from training.spec.events import Result
from training.spec.options import Objective
from training.spec.orders import Train
from workbench.errors import Refusal

MAX_RESULT = 2 * 2**30
MAX_TEXT, MAX_REPORT, MAX_FILES = 64 * 2**20, 4 * 2**20, 60
NAME = re.compile(
    rf"{ADAPTER}/(\w[\w-]{{0,60}}/)?\w[\w.-]{{0,60}}\.(json|md|jinja|txt|safetensors)", re.ASCII
)
METRICS = {
    "dictionary": ("accuracy", "f1"),
    "pretrain": ("bits_per_byte",),
    "translator": ("chrf++",),
    "instruct": ("chrf++", "bits_per_byte"),
}
OBJECTIVES = TypeAdapter(list[Objective])
SETTINGS = ("config.json", "special_tokens_map.json")
REACHING = re.compile(
    r"auto_map|custom_pipelines|quantization_config|transformers_weights|megatron_config"
    r"|.*name_or_path|.*_(files?|implementation(_internal)?)"
)
"""Settings by which Transformers and PEFT would read other files, or import or fetch code."""
PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (zipfile.BadZipFile, zlib.error, SafetensorError, EOFError, LookupError, ValueError, RuntimeError)
AGAIN = "copy the result file again, or run the bundle again to remake it"


@contextmanager
def opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    if file.seek(0, 2) > MAX_RESULT:
        raise _too_large()
    try:
        with zipfile.ZipFile(file) as archive:
            if TICKET in archive.namelist():
                raise Refusal(
                    "This is the bundle itself: run it, and bring back the …-result.zip that it leaves."
                )
            # Other compressions are unpacked with no limit on memory.
            if any(each.compress_type not in PACKINGS or each.header_offset < 0 for each in archive.filelist):
                raise zipfile.BadZipFile
            yield archive
    except DAMAGE as error:
        raise Refusal(f"This is not a bundle's result, or it is damaged: {AGAIN}.") from error


def report_in(archive: zipfile.ZipFile) -> Report:
    if archive.getinfo(REPORT).file_size > MAX_REPORT:
        raise _too_large()
    return Report.model_validate(_storable(archive.read(REPORT)))


def unpack(archive: zipfile.ZipFile, order: Train, snapshot: str) -> Card:
    """Write the adapter into the order's output, as one on the order's own base model."""
    members = [member for member in archive.infolist() if member.filename != REPORT and not member.is_dir()]
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_RESULT:
        raise _too_large()
    for member in members:
        if not NAME.fullmatch(member.filename):
            raise Refusal(f"The result holds “{member.filename[:80]}”, which no adapter does: {AGAIN}.")
        is_weights = member.filename.endswith(".safetensors")
        if not is_weights and member.file_size > MAX_TEXT:
            raise _too_large()
        path = order.output.parent / member.filename
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, path.open("wb") as copy:
            shutil.copyfileobj(packed, copy)
        if is_weights:
            with safe_open(path, "numpy"):
                pass
        elif path.suffix == ".json":
            if not isinstance(content := json.loads(path.read_bytes()), dict):
                raise ValueError("Each of an adapter's JSON files is an object.")
            if path.name.endswith(SETTINGS):
                path.write_text(json.dumps(_confined(content, order), indent=2))
    for needed in ("adapter_config.json", "adapter_model.safetensors", "tokenizer.json", "README.md"):
        archive.getinfo(f"{ADAPTER}/{needed}")
    return _card(archive, order, snapshot)


def _card(archive: zipfile.ZipFile, order: Train, snapshot: str) -> Card:
    name = Card.path(Path(ADAPTER)).as_posix()
    if archive.getinfo(name).file_size > MAX_REPORT:
        raise _too_large()
    card = Card.model_validate(_storable(archive.read(name)))
    if (card.recipe, card.task, card.seed, card.snapshot) != (order.recipe, order.task, order.seed, snapshot):
        raise Refusal("This adapter was trained on other data or with other settings: use this run's bundle.")
    _check(card.result, order.recipe)
    readme = order.output / "README.md"
    readme.write_bytes(readme.read_bytes().replace(f"`{card.base}`".encode(), f"`{order.model}`".encode()))
    card.base, card.revision = order.model, order.revision
    Card.path(order.output).write_text(card.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return card


def _check(result: Result, recipe: str) -> None:
    """Pages and the choice of the project's model rely on all this."""
    _storable(json.dumps(result.model_dump()))
    OBJECTIVES.validate_python(result.settings.get("objectives", []))
    scores = [score for score in (result.before, result.after) if score is not None]
    if result.metric not in METRICS[recipe] or len(scores) == 1 or result.scored_on < bool(scores):
        raise ValueError("These are not the recipe's scores.")
    if not all(0 <= score <= 100 for score in scores):
        raise ValueError("No model could score so.")


def _confined(settings: Any, order: Train) -> Any:
    """The same settings, naming the run's base model and nothing else outside the folder."""
    if not isinstance(settings, dict):
        return settings
    if settings.get("peft_type", "LORA") != "LORA":
        raise ValueError("This is no LoRA adapter.")
    kept = {
        name: value if name == "label2id" else _confined(value, order)
        for name, value in settings.items()
        if not REACHING.fullmatch(name)
    }
    # PEFT imports the library that is named here.
    mapping = kept.get("auto_mapping")
    if isinstance(mapping, dict) and not str(mapping.get("parent_library")).startswith(
        "transformers.models."
    ):
        kept["auto_mapping"] = None
    if "peft_type" in kept:
        kept |= {"base_model_name_or_path": order.model, "revision": order.revision}
    return kept


def _storable(encoded: bytes | str) -> Any:
    """PostgreSQL's JSON has no infinity, NaN, null character or lone surrogate."""
    value = json.loads(encoded)
    if b"\\u0000" in json.dumps(value, allow_nan=False, ensure_ascii=False).encode():
        raise ValueError("It holds a null character.")
    return value


def _too_large() -> Refusal:
    return Refusal(
        f"A result may hold {MAX_FILES} files and {MAX_RESULT // 2**30} GB, with {MAX_TEXT // 2**20} MB in a "
        f"text file and {MAX_REPORT // 2**20} MB of log, and this is larger: train with a lower rank."
    )

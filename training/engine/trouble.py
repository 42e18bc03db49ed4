"""Carry on where memory runs out, and turn other exceptions into the one sentence of a `Failure`."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from workbench.errors import Refusal

T = TypeVar("T")

# As CUDA and MPS, the CPU's allocator on Unix and on Windows, C++ and cuBLAS put it.
_NO_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "bad_alloc", "alloc_failed")


def explain(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    # Torch, safetensors and tokenizers raise their own types for these, so the words are what they share.
    text = str(error).lower()
    if "no space left" in text or "quota exceeded" in text:
        return "The disk is full: free some space and start the run again."
    if is_out_of_memory(error):
        return "The machine ran out of memory: close other programs, or choose a smaller model."
    if isinstance(error, OSError) and error.filename:
        return f"The engine could not use {error.filename}: {error.strerror}."
    return f"The engine stopped on an unexpected {type(error).__name__}: {first_line(error)}."


def is_out_of_memory(error: Exception) -> bool:
    text = str(error).lower()
    return isinstance(error, MemoryError) or any(words in text for words in _NO_MEMORY)


def in_halves(batches: list[list[int]], work: Callable[[list[int]], Iterable[T]]) -> Iterator[tuple[int, T]]:
    """Each index of the batches with its result. A batch that memory cannot hold is halved."""
    waiting = list(batches)
    while waiting:
        batch = waiting.pop()
        try:
            results = work(batch)
        except (RuntimeError, MemoryError) as error:
            if len(batch) == 1 or not is_out_of_memory(error):
                raise
            waiting += [batch[::2], batch[1::2]]
        else:
            yield from zip(batch, results, strict=True)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")

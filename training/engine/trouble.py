"""Turn an exception into the one sentence of a `Failure`."""

from workbench.errors import Refusal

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


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")

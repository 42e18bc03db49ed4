"""Choose the device and the precision, and measure the device."""

import time
from dataclasses import dataclass
from functools import cache

import torch

MEASURING_SECONDS = 0.15


@dataclass(frozen=True)
class Hardware:
    device: str
    bf16: bool
    reason: str

    @property
    def precision(self) -> str:
        return "bf16" if self.bf16 else "fp32"

    @property
    def batch_scale(self) -> int:
        """How many times a CPU's batch it takes to keep this device busy."""
        return 1 if self.device == "cpu" else 8

    def autocast(self) -> torch.autocast:
        kind = self.device.partition(":")[0]
        return torch.autocast(kind if self.bf16 else "cpu", torch.bfloat16, enabled=self.bf16)

    def flops(self) -> float:
        """The arithmetic that it does in a second, on matrices like a layer's."""
        return _flops(self.device, torch.bfloat16 if self.bf16 else torch.float32, 256 * self.batch_scale)


@cache
def _flops(device: str, dtype: torch.dtype, rows: int) -> float:
    tokens = torch.ones(rows, 768, device=device, dtype=dtype)
    weights = tokens.new_ones(768, 768)
    (tokens @ weights)[0, 0].item()
    began, done = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < MEASURING_SECONDS:
        (tokens @ weights)[0, 0].item()
        done += 2 * tokens.numel() * len(weights)
    return done / seconds


def detect() -> Hardware:
    if torch.cuda.is_available():
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
        has = "has" if fast else "lacks"
        device = f"cuda:{torch.cuda.current_device()}"
        return Hardware(device, fast, f"the GPU, {torch.cuda.get_device_name()}, {has} bf16 arithmetic")
    if torch.backends.mps.is_available():
        return Hardware("mps", False, "there is an Apple GPU, on which bf16 gains little")
    fast = torch.cpu._is_avx512_bf16_supported()
    has = "has" if fast else "lacks"
    threads = torch.get_num_threads()
    return Hardware("cpu", fast, f"there is no GPU, and the CPU (threads: {threads}) {has} bf16 arithmetic")

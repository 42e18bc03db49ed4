"""Choose the device and the precision."""

from dataclasses import dataclass

import torch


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
        return 1 if self.device == "cpu" else 4

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device if self.bf16 else "cpu", torch.bfloat16, enabled=self.bf16)


def detect() -> Hardware:
    if torch.cuda.is_available():
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
        has = "has" if fast else "lacks"
        return Hardware("cuda", fast, f"the GPU, {torch.cuda.get_device_name()}, {has} bf16 arithmetic")
    if torch.backends.mps.is_available():
        return Hardware("mps", False, "there is an Apple GPU, on which bf16 gains little")
    fast = torch.cpu._is_avx512_bf16_supported()
    has = "has" if fast else "lacks"
    threads = torch.get_num_threads()
    return Hardware("cpu", fast, f"there is no GPU, and the CPU ({threads} threads) {has} bf16 arithmetic")

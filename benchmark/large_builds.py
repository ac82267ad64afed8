#!/usr/bin/python3
"""Builds darktable's and hashcat's programs with crullerc and with Intel's ocloc, and compares time and memory.

It needs Debian's packages darktable, hashcat-data and intel-opencl-icd."""
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CRULLERC = Path(__file__).resolve().parent.parent / "build/bin/crullerc"
DARKTABLE = Path("/usr/share/darktable/kernels")
HASHCAT = Path("/usr/share/hashcat/OpenCL")


def hashcat_options(digest_words: tuple[int, ...], **settings: int) -> list[str]:
    """What hashcat passes for an Intel GPU and scalar code."""
    settings |= {f"DGST_R{i}": word for i, word in enumerate(digest_words)}
    settings |= {"LOCAL_MEM_TYPE": 1, "VENDOR_ID": 8, "CUDA_ARCH": 0, "VECT_SIZE": 1, "DEVICE_TYPE": 4}
    return ["-w", "-DKERNEL_STATIC", f"-DINCLUDE_PATH={HASHCAT}", "-DXM2S(x)=#x", "-DM2S(x)=XM2S(x)",
            *(f"-D{name}={value}" for name, value in settings.items())]


PROGRAMS = {
    "darktable": (sorted(DARKTABLE.glob("*.cl")), ["-w", "-cl-fast-relaxed-math", "-DINTEL=1", f"-I{DARKTABLE}"]),
    "hashcat MD5": ([HASHCAT / "m00000_a3-optimized.cl"], hashcat_options(
        (0, 3, 2, 1), DGST_ELEM=4, KERN_TYPE=0, ATTACK_EXEC=11, ATTACK_KERN=3, ATTACK_MODE=3)),
    "hashcat SHA-256": ([HASHCAT / "m01400_a0-pure.cl"], hashcat_options(
        (3, 7, 2, 6), DGST_ELEM=8, KERN_TYPE=1400, ATTACK_EXEC=11, ATTACK_KERN=0, ATTACK_MODE=0)),
    "hashcat sha512crypt": ([HASHCAT / "m01800-pure.cl"], hashcat_options(
        (0, 1, 2, 3), DGST_ELEM=16, KERN_TYPE=1800, ATTACK_EXEC=10, ATTACK_KERN=0, ATTACK_MODE=0)),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: int

    def __str__(self) -> str:
        return f"{self.seconds:5.2f} s ({self.cpu_seconds:5.2f} s of CPU) {self.peak_mib:4} MiB"


def measure(commands: list[list[str]]) -> Cost:
    start, cpu_seconds, peak = time.monotonic(), 0.0, 0
    for command in commands:
        with tempfile.TemporaryDirectory() as folder:
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {shlex.join(command)}")
        cpu_seconds += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss >> 10)
    return Cost(time.monotonic() - start, cpu_seconds, peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="skl")
    parser.add_argument("--samples", type=int, default=3, help="the quickest of so many counts, taken in turns")
    arguments = parser.parse_args()
    for name, (files, options) in PROGRAMS.items():
        if not files or not files[0].exists():
            sys.exit(f"{name} is not installed")
        by_us = [[str(CRULLERC), "--device", arguments.device, str(file), "--", *options] for file in files]
        by_intel = [["ocloc", "compile", "-device", arguments.device, "-file", str(file), "-options", " ".join(options)]
                    for file in files]
        samples = [(measure(by_us), measure(by_intel)) for _ in range(arguments.samples)]
        ours, theirs = (min(side) for side in zip(*samples))
        print(f"{name:20} crullerc {ours}   ocloc {theirs}   lead {theirs.seconds / ours.seconds:.1f} "
              f"({theirs.cpu_seconds / ours.cpu_seconds:.1f})", flush=True)


if __name__ == "__main__":
    main()

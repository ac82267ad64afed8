"""Develops a small raw file with darktable's heavier modules, on the GPU and on the CPU."""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 160, 128


def write_dng(path: Path) -> None:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    scene = 0.3 + 0.2 * np.sin(x / 7) * np.cos(y / 11) + 0.15 * (x // 32 % 2) + 0.05 * (x % 2) * (y > 64)
    noisy = scene + np.random.default_rng(1).normal(0, 0.01, scene.shape)
    pixels = (noisy * 16000).astype("<u2").tobytes()
    identity = [n for i in range(9) for n in (int(i % 4 == 0), 1)]
    byte, text, short, long, ratio, signed_ratio = (1, "B"), (2, "B"), (3, "H"), (4, "I"), (5, "I"), (10, "i")
    tags: dict[int, tuple[tuple[int, str], Sequence[int]]] = {
        254: (long, [0]), 256: (long, [WIDTH]), 257: (long, [HEIGHT]), 258: (short, [16]), 259: (short, [1]),
        262: (short, [32803]), 271: (text, b"Test\0"), 272: (text, b"Chart\0"), 273: (long, [8]), 277: (short, [1]),
        278: (long, [HEIGHT]), 279: (long, [len(pixels)]), 33421: (short, [2, 2]), 33422: (byte, [0, 1, 1, 2]),
        50706: (byte, [1, 4, 0, 0]), 50708: (text, b"Test Chart\0"), 50717: (long, [16383]),
        50721: (signed_ratio, identity), 50728: (ratio, [1] * 6), 50778: (short, [21]),
    }
    body, entries = pixels, b""
    for tag, ((kind, code), values) in tags.items():
        data = struct.pack(f"<{len(values)}{code}", *values)
        count = len(values) // 2 if kind in (5, 10) else len(values)
        if len(data) > 4:
            data, body = struct.pack("<I", 8 + len(body)), body + data + b"\0" * (len(data) % 2)
        entries += struct.pack("<HHI4s", tag, kind, count, data)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(body)) + body + struct.pack("<H", len(tags)) + entries + bytes(4))


def demosaic(method: int) -> tuple[str, int, bytes]:
    return "demosaic", 4, struct.pack("<ifiiif", 0, 0, 0, method, 1, 0.2)


def denoise_profiled(mode: int) -> tuple[str, int, bytes]:
    curves = [band / 6 for _ in range(6) for band in range(7)] + [0.5] * 42
    settings = [1, 3, 1, 1, 0, 0, 0.1, 1] + [1e-4] * 3 + [0] * 3
    return "denoiseprofile", 11, struct.pack("<14fi84f4i", *settings, mode, *curves, 1, 1, 1, 1)


# Each is the module's name, the version of its parameters, and those. darktable adds filmic to every raw file.
trials = {
    "RCD demosaic": demosaic(5),
    "PPG demosaic": demosaic(0),
    "VNG demosaic": demosaic(2),
    "profiled denoise, wavelets": denoise_profiled(1),
    "profiled denoise, non-local means": denoise_profiled(0),
    "local contrast, Laplacian": ("bilat", 3, struct.pack("<i4f", 1, 0.5, 0.5, 0.25, 0.5)),
    "local contrast, bilateral": ("bilat", 3, struct.pack("<i4f", 0, 20, 20, 0.25, 0.5)),
    "sharpen": ("sharpen", 1, struct.pack("<3f", 2, 0.5, 0.5)),
}

# What the log calls each module.
LABELS = {"demosaic": "demosaic", "denoiseprofile": "denoise (profiled)", "bilat": "local contrast", "sharpen": "sharpen"}

SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5" darktable:history_end="1"
 darktable:auto_presets_applied="0" darktable:iop_order_version="2"><darktable:history><rdf:Seq>
<rdf:li darktable:num="0" darktable:operation="{}" darktable:modversion="{}" darktable:params="{}" darktable:enabled="1"
 darktable:multi_name="" darktable:multi_priority="0"/>
</rdf:Seq></darktable:history></rdf:Description></rdf:RDF></x:xmpmeta>"""


def develop(folder: str, *options: str) -> tuple[np.ndarray, str]:
    Path("out.pfm").unlink(missing_ok=True)
    command = ["darktable-cli", "in.dng", "in.xmp", "out.pfm", "--core", "--configdir", folder, "--cachedir", folder]
    log = subprocess.run([*command, *options], check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    picture = np.frombuffer(Path("out.pfm").read_bytes()[-WIDTH * HEIGHT * 12 :], "<f4").reshape(HEIGHT, WIDTH, 3)
    return picture[12:-12, 12:-12], log


def main() -> int:
    write_dng(Path("in.dng"))
    device = subprocess.check_output(["clinfo", "-l"], text=True).split("Device #0: ")[1].splitlines()[0]
    os.makedirs("gpu", exist_ok=True)
    # A stored score spares the benchmark of the first start, which would find a simulated GPU too slow to use.
    Path("gpu/darktablerc").write_text(f"cldevice_v4_{re.sub('[^a-z0-9]', '', device.lower())}=0 250 0 16 16 128 0 0 0.001 0.0\n")
    failures = 0
    for name, (module, version, parameters) in trials.items():
        Path("in.xmp").write_text(SIDECAR.format(module, version, parameters.hex()))
        cpu, _ = develop("cpu", "--disable-opencl")
        gpu, log = develop("gpu", "-d", "opencl", "-d", "perf")
        absent = [wanted for wanted in (LABELS[module], "filmic rgb") if f"`{wanted}' on GPU" not in log]
        difference = np.abs(cpu - gpu).mean()
        failures += bool(absent) or not difference < 1 / 512 or not cpu.std() > 0.01
        print(f"{name}: mean difference {difference:.1e}", *(f"{wanted} did not run on the GPU" for wanted in absent))
    print(f"{len(trials) - failures} of {len(trials)} developments agree")
    return failures


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/python3
"""Runs a group of the benchmark in modelled time on Cruller and on its peers, and gives each lead over the fastest peer.

Each driver has a process of its own, since some need another system's libraries. `intel` is the driver that
`scripts/setup --test` unpacks; utests/sim/witness/run says where the others are found."""
import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
VENDOR_FILES = {"cruller": ROOT / "build/cruller.icd", "intel": ROOT / "build/witnesses/intel.icd"}
ROW = re.compile(r"^(\w+) +(us|GB/s|GFLOPS) +([0-9.]+)$", re.MULTILINE)


def measure(driver: str, command: list[str]) -> dict[tuple[str, str], float]:
    """The figure of each row, by name and unit. A row that the driver cannot run is left out."""
    launcher = (["env", f"OCL_ICD_VENDORS={VENDOR_FILES[driver]}"] if driver in VENDOR_FILES
                else [str(ROOT / "utests/sim/witness/run"), driver])
    done = subprocess.run(launcher + command, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}the benchmark failed on {driver}")
    return {(name, unit): float(figure) for name, unit, figure in ROW.findall(done.stdout)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="skl")
    parser.add_argument("--latency-scale", default="1")
    parser.add_argument("--peer", action="append", choices=["intel", "neo-legacy", "beignet", "rusticl"],
                        help="may be repeated; the default is intel, and neo-legacy if WITNESS_ROOT is set")
    parser.add_argument("group")
    options = parser.parse_args()
    command = [str(ROOT / "build/bin/gensim"), "--device", options.device, "--timed", "--latency-scale",
               options.latency_scale, "--", str(ROOT / "build/bin/benchmark"), "--samples", "1", options.group]
    names = options.peer or (["intel", "neo-legacy"] if "WITNESS_ROOT" in os.environ else ["intel"])
    peers = {name: measure(name, command) for name in names}

    leads = []
    print(f"{'':30}{'Cruller':>10}{'peer':>10}{'lead':>7}")
    for row, ours in measure("cruller", command).items():
        name, unit = row
        rivals = [(rows[row] / ours if unit == "us" else ours / rows[row], rows[row], peer)
                  for peer, rows in peers.items() if row in rows]
        if rivals:
            lead, theirs, peer = min(rivals)
            leads.append(lead)
            print(f"{name:22} {unit:7}{ours:10.1f}{theirs:10.1f}{lead:7.2f}  {peer}")
    print(f"geometric mean {geometric_mean(leads):.2f}, worst {min(leads):.2f}")


if __name__ == "__main__":
    main()

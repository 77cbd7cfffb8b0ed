"""A project folder as commit c816b44 wrote it, byte for byte.

It holds config.yaml, knobs.yaml, a listed chat task of each family and level in tasks/, three
rollouts in results.jsonl, the listed Harbor task pools/py-cc/acme__calc-1, and its copy in merged/.
"""

import tarfile
from pathlib import Path


def unpack_format1(folder):
    with tarfile.open(Path(__file__).with_name("format1.tar.gz")) as archive:
        archive.extractall(folder, filter="data")
    return folder

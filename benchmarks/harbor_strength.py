"""The strength of each task, and what each floor would cost.

python -m benchmarks.harbor_strength TASK...
"""

import sys
from pathlib import Path

from curator.contract import CuratorError
from curator.swe.probes.strength import Fate, strength
from pytest_curator.harbor.subject import Subject

FLOORS = (0.1, 0.2, 0.25, 0.34, 0.5, 0.75)


def main(folders: list[str]) -> None:
    shares = []
    for folder in map(Path, folders):
        try:
            tried = Subject(folder, "host", None).near_misses()
        except CuratorError as error:
            print(f"{folder.name}: {str(error).splitlines()[0]}")
            continue
        shares.append(share := strength(tried))
        print(f"{folder.name}: {'unknown' if share is None else f'{share:.2f}'} of {len(tried)}")
        for each in tried:
            if each.fate is not Fate.CAUGHT:
                print(f"    {each.fate.value}: {each.name[:150]}", flush=True)
    for floor in FLOORS:
        refused = sum(share is not None and share < floor for share in shares)
        print(f"a floor of {floor} refuses {refused} of {len(shares)}")


if __name__ == "__main__":
    main(sys.argv[1:])

#!/usr/bin/env python3
"""Lists the tests whose status in the first results file is not that in each of the others."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    plain, *others = map(records, parser.parse_args().results)
    changed = 0
    for before, *later in zip(plain, *others, strict=True):
        after = next((it for it in later if it["status"] != before["status"]), None)
        if after:
            changed += 1
            print(
                f"{after['name']}: {before['status']} -> {after['status']}: {after['reason']}"
            )
    print(f"{len(plain)} results: {changed} changed")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main())

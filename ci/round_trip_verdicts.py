#!/usr/bin/env python3
"""Lists the tests whose status in the first results file is not that in the second."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs=2)
    first, second = map(records, parser.parse_args().results)
    changed = 0
    for before, after in zip(first, second, strict=True):
        if after["status"] != before["status"]:
            changed += 1
            print(
                f"{after['name']}: {before['status']} -> {after['status']}: {after['reason']}"
            )
    print(f"{len(first)} results: {changed} changed")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main())

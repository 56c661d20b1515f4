"""Writes the README's figures, their chart and docs/figures.md from results/*.json."""

import argparse
import sys
from pathlib import Path

import headline
from chart import speed_up_chart
from page import figures_page
from runs import read_runs


def generate(root: Path) -> dict[Path, str]:
    runs = read_runs(root / "results")
    readme = root / "README.md"
    return {
        readme: headline.with_figures(readme.read_text(encoding="utf-8"), runs),
        root / headline.CHART: speed_up_chart(headline.headline_run(runs)),
        root / "docs/figures.md": figures_page(runs),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev figures", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[2])
    options = parser.parse_args()
    try:
        files = generate(options.root)
    except (OSError, ValueError) as error:
        print(f"figures: {error}", file=sys.stderr)
        return 2
    stale = [
        path
        for path, content in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != content
    ]
    for path in stale:
        if options.check:
            print(f"figures: {path} is stale; run `./dev figures`", file=sys.stderr)
        else:
            path.write_text(files[path], encoding="utf-8")
            print(f"figures: wrote {path}")
    return 1 if stale and options.check else 0


if __name__ == "__main__":
    sys.exit(main())

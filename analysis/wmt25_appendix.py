"""Make the MQM tables (4 and 8) and figures (4 and 6) of the WMT25 Terminology paper, and appendix.tex with them all.

python analysis/wmt25_appendix.py CHECKOUT [--judge SPEC]... [--out DIR] [--dry-run] [--flex | --batch] [--max-cost USD]

CHECKOUT is a clone of github.com/wmt-conference/wmt25-terminology. The paper's judges were gpt-4o and
gpt-5-chat-latest. With no judge named, the keyless rules judge and nothing is spent.
"""

import argparse
import logging
import os
import sys
from pathlib import Path

import judge

SYSTEMS = ("CommandA_MT", "Erlendur", "MeGuMa", "stitch")
_LAYOUTS = (("ranking/submissions/{}", "ranking/references/{}"), ("{}/systems", "{}/testset"))


def folders(checkout: Path, track: str = "track2") -> tuple[Path, Path]:
    """A track's submissions and test set, in the public repository's layout or in TRACK/systems and TRACK/testset."""
    for root in (checkout, checkout / "wmt25"):
        for systems, testset in _LAYOUTS:
            if (root / systems.format(track)).is_dir():
                return root / systems.format(track), root / testset.format(track)
    raise judge.InputError(f"{checkout}: has no ranking/submissions/{track}. Give a clone of wmt25-terminology.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--judge", action="append", default=[])
    parser.add_argument("--out", type=Path, default=Path("runs/wmt25-appendix"))
    parser.add_argument("--system", action="append", help="default: the paper's four")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--max-cost", type=float)
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--batch", action="store_true")
    parser.add_argument("--flex", action="store_true")
    parser.add_argument("--sample", type=int)
    settings = vars(parser.parse_args())
    logging.basicConfig(format="%(message)s")
    logging.getLogger("judge").setLevel(logging.INFO)
    try:
        systems, testset = folders(settings.pop("checkout"))
        documents = judge.read(systems, testset=testset, systems=settings.pop("system") or SYSTEMS)
        run = judge.evaluate(documents, settings.pop("judge"), workers=min(4, os.cpu_count() or 1), **settings)
    except (judge.InputError, judge.StorageError) as error:
        print(error, file=sys.stderr)
        return 2
    if settings["dry_run"]:
        print(*(account.estimate for account in run.accounts.values()), sep="\n")
        return 0
    out = settings["out"]
    print((out / "tables/mqm_scores.md").read_text(encoding="utf-8"))
    print(f"Table 4: {out}/tables/mqm_scores.tex\nTable 8: {out}/tables/severity_counts.tex")
    print(f"Figures 4 and 6: {', '.join(map(str, sorted(out.glob('plots/error_types_*.pdf'))))}")
    print(f"All tables and figures, for pdflatex in that folder: {out}/appendix.tex")
    return 0 if run.complete else 3


if __name__ == "__main__":
    sys.exit(main())

"""leave_one_out.py DADL DATA: `dadl validate` on three sets of many domains, as a table of AUCs."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.io import loadmat


def tables(data: Path) -> list[tuple[str, list[Any], list[str]]]:
    """Each set's name, its domains with the label in the last column, and its flags."""
    mines = loadmat(data / "landmine/LandmineData.mat")
    return [
        ("heart", [pd.read_csv(path, sep="[, ]", header=None, na_values="?", engine="python")
                   for path in sorted(data.glob("heart/processed.*"))],
         ["--categorical", "3,7,11,13", "--missing", "-9,4=0,5=0"]),
        ("defect-promise", [pd.read_csv(path).iloc[:, 3:]
                            for path in sorted(data.glob("defect-promise/*.csv"))], []),
        ("landmine", [pd.DataFrame(x).assign(label=y.ravel())
                      for x, y in zip(mines["feature"].flat, mines["label"].flat)], []),
    ]


def validated(dadl: str, domains: list[Any], *flags: str) -> Any:
    table = pd.concat(d.iloc[:, :-1].add_prefix("x").assign(label=d.iloc[:, -1] > 0, site=k)
                      for k, d in enumerate(domains))
    return json.loads(subprocess.run(
        [dadl, "validate", "--data", "-", "--domain", "site", "--json", *flags], check=True,
        input=table.to_csv(index=False), stdout=subprocess.PIPE, text=True).stdout)


def main(dadl: str, data: str) -> None:
    print("| Set | Domains | `bridge` | Unadapted | `logistic`, per-domain z-scores | `forest` |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, domains, flags in tables(Path(data)):
        own = validated(dadl, domains, *flags, "--methods", "forest")
        scaled = validated(dadl, domains, *flags, "-m", "logistic", "--set", "scaling=per-domain")
        runs = own, own["unadapted"], scaled, own["others"][0]
        cells = [f"{run['mean']['auc']:.3f}" for run in runs]
        cells[0] += f" ({own['mean']['auc_low']:.2f} to {own['mean']['auc_high']:.2f})"
        print(f"| `{name}` | {len(domains)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Writes the corn spectra as the CSV files of docs/regression.md.

    corn.py Data_Corn.mat FOLDER [OLD NEW]

OLD and NEW are spectrometers, from 1 to 3.  No sample of test.csv is in old.csv or standards.csv.
"""
import csv
import sys
from pathlib import Path

from scipy.io import loadmat

STANDARDS = 10


def main(path: str, folder: str, old: str = "1", new: str = "2") -> None:
    data = loadmat(path)

    def write(name: str, instrument: str, parts: list[str], oil: bool, most: int = 30) -> None:
        with (Path(folder) / name).open("w", newline="") as file:
            out = csv.writer(file)
            out.writerow(["sample", "oil", *(f"nm{nm}" for nm in data["wv"].ravel())])
            for part in parts:
                for i, row in enumerate(data[f"X{part}{instrument}"][:most]):
                    out.writerow([f"{part}{i + 1}", data[f"y{part}"][i, 0] if oil else "", *row])

    Path(folder).mkdir(parents=True, exist_ok=True)
    write("old.csv", old, ["cal", "trans"], True)
    write("new.csv", new, ["test"], False)
    write("test.csv", new, ["test"], True)
    write("standards.csv", new, ["trans"], False, STANDARDS)
    write("assayed.csv", new, ["trans"], True, STANDARDS)


if __name__ == "__main__":
    main(*sys.argv[1:])

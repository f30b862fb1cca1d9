"""Time and peak memory of reading 20,000 genes × 100 and × 1,000 samples, ready to run.

    python -m benchmarks.reading_samples [--formats tsv,gct] [--genes 20000] [--samples 100 1000]

Each reading runs in a process of its own. A workbook has a twentieth of the genes, to stay within
its limit. The script fails if the cost of a value more than doubles from the least size to the
greatest.
"""

import argparse
import multiprocessing
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.cost import cost_of
from roundwise.data.readers import read_features

#: A ``csv`` has a row for each sample. The others have one for each gene.
FORMATS = ("tsv", "csv", "gct", "parquet", "xlsx")


def write(path: Path, n_genes: int, n_samples: int) -> None:
    genes, samples = [f"G{at}" for at in range(n_genes)], [f"S{at}" for at in range(n_samples)]
    pd.DataFrame({"source": genes[:-1], "target": genes[1:]}).to_csv(
        path.with_name("graph.csv"), index=False
    )
    pd.DataFrame({"sample": samples, "class": np.arange(n_samples) % 2}).to_csv(
        path.with_name("sheet.csv"), index=False
    )
    x = np.random.default_rng(0).normal(8, 2, (n_genes, n_samples)).round(3)
    frame = pd.DataFrame(x, index=pd.Index(genes, name="gene"), columns=pd.Index(samples))
    frame = (frame.T.rename_axis("sample") if path.suffix == ".csv" else frame).reset_index()
    if path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:
        separator = "," if path.suffix == ".csv" else "\t"
        above = f"#1.3\n{n_genes}\t{n_samples}\t0\t0\n" * (path.suffix == ".gct")
        options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
        with path.open("wb") as stream:
            stream.write(f"{above}{separator.join(frame.columns)}\n".encode())
            csv.write_csv(pa.Table.from_pandas(frame), stream, options)


def read(path: Path) -> tuple[float, float, float]:
    graph, sheet = path.with_name("graph.csv"), path.with_name("sheet.csv")
    return cost_of(lambda: read_features(graph, path, target=sheet).load())


def main() -> int:
    parser = argparse.ArgumentParser(description="Time and memory of reading samples.")
    parser.add_argument("--formats", default=",".join(FORMATS))
    parser.add_argument("--genes", type=int, default=20_000)
    parser.add_argument("--samples", type=int, nargs="+", default=[100, 1000])
    arguments = parser.parse_args()
    print("format    genes  samples  seconds  added MB  peak MB")
    linear = True
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh,
    ):
        for kind in arguments.formats.split(","):
            path, costs = Path(folder, f"samples.{kind}"), []
            genes = arguments.genes // 20 if kind == "xlsx" else arguments.genes
            for samples in sorted(arguments.samples):
                fresh.apply(write, (path, genes, samples))
                seconds, before, peak = fresh.apply(read, (path,))
                added = peak - before
                print(f"{kind:8} {genes:6,} {samples:8,} {seconds:8.2f} {added:9.0f} {peak:8.0f}")
                costs.append(np.array([seconds, added]) / samples)
            linear &= bool((costs[-1] <= 2 * costs[0]).all())
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())

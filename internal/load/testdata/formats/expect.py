"""Write expected.json: the samples of the files here, as the libraries that wrote them read them."""

import json
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import io, sparse

FOUR = ["f0", "f1", "f2", "f3"]


def checksum(lines: Iterable[object]) -> int:
    return zlib.crc32("\n".join(map(str, lines)).encode())


def samples(views: dict[str, Any], ids: Iterable[object] = (), labels: Iterable[object] = ()) -> dict[str, Any]:
    """Return each view's name, size and checksum, and checksums of the ids and the labels."""
    described = []
    for name, values in views.items():
        dense = np.array(values.toarray() if sparse.issparse(values) else values, dtype="<f4")
        described.append(f"{name} {dense.shape[0]}x{dense.shape[1]} {zlib.crc32(dense.tobytes())}")
    return {"views": described, "ids": checksum(ids), "labels": checksum(labels)}


def workbooks() -> dict[str, Any]:
    kept = {"long_date": "ab", "late_date": "ab", "date_formats": "a", "padded_fraction": "ab"}
    found = {}
    for name, columns in kept.items():
        sheet = pd.read_excel(f"xlsx/{name}.xlsx")
        found[f"xlsx/{name}.xlsx"] = samples({name: sheet[list(columns)]}, sheet["id"])
    sheet = pd.read_excel("xlsx/merged_number.xlsx").ffill()
    found["xlsx/merged_number.xlsx"] = samples({"merged_number": sheet[["a", "dose"]]}, sheet["id"])
    sheet = pd.read_excel("xlsx/merged_labels.xlsx").ffill()
    found["xlsx/merged_labels.xlsx"] = samples({"merged_labels": sheet[FOUR]}, sheet["sample"], sheet["class"])
    return found


def parquet() -> dict[str, Any]:
    t = {path.name.split(".")[0]: pq.read_table(path).to_pandas() for path in Path("parquet").glob("*.parquet*")}
    shards = samples({"shards": list(pq.read_table("parquet/shards").to_pandas()["embedding"])})
    items, nested, spark, levels = t["items"], t["hf_nested"], t["spark_vector"], t["multiindex"]
    lists = {"image": list(items["image"]), "text": list(items["text"]), "items": items[["price"]]}
    times = {name: t[name].drop(columns="time") for name in ("int96", "int96_other")}
    return {
        "parquet/shards": shards,
        "parquet/shards/part-1.parquet parquet/shards/part-0.parquet": shards,
        "parquet/items.parquet": samples(lists, items["id"]),
        "parquet/multiindex.parquet": samples({"multiindex": levels}, levels.index.get_level_values(0)),
        "parquet/duration.parquet": samples({"duration": t["duration"][FOUR]}),
        "parquet/hf_nested.parquet": samples({"hf_nested": list(nested["embedding"])}, nested["id"]),
        "parquet/spark_vector.parquet": samples(
            {"spark_vector": [v["values"] for v in spark["features"]]}, spark["id"]
        ),
        "parquet/int96.parquet parquet/int96_other.parquet": samples(times, t["int96"]["time"].astype(str)),
        "parquet/label_NA.parquet": samples({"label_NA": t["label_NA"][FOUR]}, labels=t["label_NA"]["label"]),
        "parquet/df.parquet.gzip": samples({"df": t["df"]}),
    }


def cells() -> dict[str, Any]:
    def by_type(x: sparse.csr_matrix, types: pd.Series, ids: Iterable[object]) -> dict[str, Any]:
        genes = np.asarray(types == "Gene Expression")
        return samples({"gene_expression": x[:, genes], "antibody_capture": x[:, ~genes]}, ids)

    folder = "cells/filtered_feature_bc_matrix"
    features, barcodes = (pd.read_table(f"{folder}/{name}.tsv.gz", header=None) for name in ("features", "barcodes"))
    counts = by_type(io.mmread(f"{folder}/matrix.mtx.gz").T.tocsr(), features[2], barcodes[0])
    both: Any = anndata.read_h5ad("cells/both_in_X.h5ad")
    cite: Any = anndata.read_h5ad("cells/protein_in_obsm.h5ad")
    extras = {"layers/counts": cite.layers["counts"], "obsm/protein_expression": cite.obsm["protein_expression"]}
    return {
        folder: counts,
        f"{folder}.h5": counts,
        f"{folder}/barcodes.tsv.gz {folder}/features.tsv.gz {folder}/matrix.mtx.gz": counts,
        "cells/both_in_X.h5ad": by_type(both.X, both.var["feature_types"], both.obs_names),
        "cells/protein_in_obsm.h5ad": samples({"protein_in_obsm": cite.X}, cite.obs_names),
        f"cells/protein_in_obsm.h5ad --views {','.join(extras)}": samples(extras, cite.obs_names),
    }


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in (workbooks() | parquet() | cells()).items()]
    Path("expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

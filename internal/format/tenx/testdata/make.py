"""Write the fixtures beside this file: one matrix in each of Cell Ranger's layouts."""

import gzip
from pathlib import Path

import h5py
import numpy as np
from scipy import io, sparse

# Features by barcodes.
COUNTS = sparse.csc_matrix(np.array([[0, 1], [2, 0], [30, 40]], dtype=np.int32))
BARCODES = ["AAAC-1", "AAAG-1"]
IDS = ["ENSG1", "ENSG2", "CD4_TotalSeqB"]
NAMES = ["CD4", "LYZ", "CD4"]
TYPES = ["Gene Expression", "Gene Expression", "Antibody Capture"]


def write_group(file: h5py.File, name: str, lists: dict[str, list[str]]) -> None:
    """Write the matrix and its lists, compressed as Cell Ranger does."""
    arrays = {
        "data": COUNTS.data,
        "indices": COUNTS.indices.astype(np.int64),
        "indptr": COUNTS.indptr.astype(np.int64),
        "shape": np.array(COUNTS.shape, np.int32),
        **{key: np.char.encode(values) for key, values in {"barcodes": BARCODES, **lists}.items()},
    }
    for key, values in arrays.items():
        file.create_dataset(f"{name}/{key}", data=values, compression="gzip", shuffle=True)


def write_folder(folder: Path, lists: dict[str, list[list[str]]], zipped: bool) -> None:
    """Write the matrix, and a file of columns for each list."""
    folder.mkdir(exist_ok=True)
    io.mmwrite(folder / "matrix.mtx", COUNTS)
    for name, columns in {"barcodes.tsv": [BARCODES], **lists}.items():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)))
    for path in [path for path in folder.iterdir() if zipped and path.suffix != ".gz"]:
        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        path.unlink()


if __name__ == "__main__":
    here = Path(__file__).parent
    with h5py.File(here / "v3.h5", "w") as v3:
        write_group(v3, "matrix", {"features/id": IDS, "features/name": NAMES, "features/feature_type": TYPES})
    with h5py.File(here / "v2.h5", "w") as v2:
        for genome in ("hg19", "mm10"):
            write_group(v2, genome, {"genes": IDS, "gene_names": NAMES})
    write_folder(here / "v3", {"features.tsv": [IDS, NAMES, TYPES]}, zipped=True)
    write_folder(here / "v2", {"genes.tsv": [IDS, NAMES]}, zipped=False)

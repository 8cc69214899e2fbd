"""Write the test files with h5py, and beside each a digest of what h5py reads from it.

Usage: python generate.py DIRECTORY
"""

import gzip
import hashlib
import json
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

WORDS = ["", "a", "naïve", "two words ", "x" * 40]


def ramp(*shape: int, dtype: str = "<f4") -> NDArray[Any]:
    """Return values that compress, yet differ wherever a misplaced chunk would put them."""
    return (np.arange(np.prod(shape)) // 2 % 1021).astype(dtype).reshape(shape)


def write_numbers(group: h5py.Group) -> None:
    for order, name in (("<", "little"), (">", "big")):
        for code in ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"):
            limits = np.iinfo(code)
            group[f"{name}_{code}"] = np.array([limits.min, 1, limits.max], order + code)
        for code in ("f2", "f4", "f8"):
            ends = np.finfo(code)
            values = [ends.min, -0.0, ends.smallest_subnormal, 0.1, np.inf, -np.inf, np.nan]
            group[f"{name}_{code}"] = np.array(values, order + code)


def write_types(file: h5py.File) -> None:
    write_numbers(file.create_group("numbers"))
    file["scalar"] = 2.5
    file["empty"] = np.zeros((0, 3))
    file["bool"] = np.array([True, False, True])
    file["enum"] = np.array([7, -2, 7], h5py.enum_dtype({"seven": 7, "minus two": -2}, ">i2"))
    file["fixed"] = np.array([word.encode() for word in WORDS])
    file["variable"] = np.array(WORDS, h5py.string_dtype())
    file.create_dataset("variable_unwritten", (3,), h5py.string_dtype())
    file["compound"] = np.array(
        [(b"ab", 1.5, "first", (True, 3)), (b"cde", -2, "second", (False, 4))],
        [("id", "S3"), ("x", ">f8"), ("note", h5py.string_dtype()), ("inner", "?,<u2")],
    )
    file["named_type"] = np.dtype(">i4")
    file.create_dataset("of_named_type", data=[1, 2, 3], dtype=file["named_type"])
    file.attrs.create("of_named_type", [4, 5], dtype=file["named_type"])
    file["references"] = np.array([file["scalar"].ref, file["numbers"].ref], h5py.ref_dtype)
    file["soft"] = h5py.SoftLink("/numbers/big_f4")
    file["numbers/relative"] = h5py.SoftLink("./little_i2")
    file["hard"] = file["fixed"]
    file.attrs.update(text="naïve", fixed=np.bytes_("double"), words=WORDS, grid=ramp(2, 3))
    file.attrs["reference"] = file["enum"].ref

    spaced = h5py.h5t.C_S1.copy()
    spaced.set_size(6)
    spaced.set_strpad(h5py.h5t.STR_SPACEPAD)
    h5py.h5d.create(file.id, b"space_padded", spaced, h5py.h5s.create_simple((2,)))
    file["space_padded"][:] = np.array([b"a b", b"abcdef"])


def write_layouts(file: h5py.File) -> None:
    create = file.create_dataset
    cube = ramp(7, 5, 6)
    compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    compact.set_layout(h5py.h5d.COMPACT)
    create("compact", data=ramp(2, 3), dcpl=compact)
    early = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    early.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    create("implicit", data=ramp(5, 3), chunks=(2, 2), maxshape=(6, 7), dcpl=early)
    create("unwritten", (2, 3), "f4", fillvalue=9)
    create("unwritten_chunks", (2, 3), "f4", chunks=(1, 2))
    create("strings", data=WORDS * 3, chunks=(4,), compression="gzip", shuffle=True)

    filters: dict[str, dict[str, Any]] = {
        "plain": {},
        "gzip": {"compression": "gzip"},
        "lzf": {"compression": "lzf"},
        "all": {"compression": "gzip", "shuffle": True, "fletcher32": True},
    }
    growth = {"fixed": (9, 11, 6), "first": (None, 9, 6), "last": (8, 5, None), "two": (None, 5, None)}
    for name, options in filters.items():
        create(f"{name}/single", data=cube, chunks=cube.shape, **options)
        for axes, limit in growth.items():
            create(f"{name}/{axes}", data=cube, chunks=(4, 3, 4), maxshape=limit, **options)
    noise = np.random.default_rng(0).integers(256, size=99, dtype="u1")
    create("lzf/incompressible", data=noise, chunks=(33,), compression="lzf", fletcher32=True)
    checksum_first = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    checksum_first.set_fletcher32()
    create("checksum_first", data=ramp(9, dtype="f8"), dcpl=checksum_first, compression="gzip", shuffle=True)
    create("checked", data=np.frombuffer(b"checked!", "u1"), fletcher32=True)
    create("all_ones", data=np.full(8, 255, "u1"), fletcher32=True)
    create("shrunk", data=ramp(6, 6), chunks=(2, 2), maxshape=(None, 6)).resize((3, 3))


def write_crowds(file: h5py.File) -> None:
    """Write enough of everything for trees of several levels and arrays of several pages."""
    target = file.create_dataset("target", data=[1])
    members = file.create_group("members")
    for i in range(2200):
        members[f"{i:04}" + "-" * 250] = target
    for i in range(40):
        file.attrs[f"attribute {i}"] = i
    file.attrs["huge"] = ramp(3000)
    file["strings"] = [f"cell {i}" for i in range(400)]
    file.create_dataset("tree", data=ramp(80, 70, dtype="u2"), chunks=(1, 1), maxshape=(None, None))
    for name, length, limit in (("fixed", 3500, 3500), ("extensible", 150_000, None)):
        patchy = file.create_dataset(name, (length,), "u2", chunks=(1,), maxshape=(limit,), fillvalue=7)
        for start in (0, 100, 240, 2040, length - 4000, length - 10):
            patchy[start % length : start % length + 10] = ramp(10) + start % 100


def write_small_crowds(file: h5py.File) -> None:
    """Reach the same structures in a file that is small enough to fuzz."""
    target = file.create_dataset("tree", data=ramp(10, 10, dtype="u1"), chunks=(1, 1), maxshape=(None, None))
    for i in range(12):
        file[f"{i:040}"] = target if i == 0 else h5py.SoftLink("extensible")
        file.attrs[f"attribute {i}"] = i
    file.create_dataset("extensible", (300,), "u1", chunks=(1,), maxshape=(None,))[::140] = 1


def write_refused(file: h5py.File) -> None:
    """Write what must be an error, and not a wrong number."""
    create = file.create_dataset
    create("scale_offset", data=ramp(20, dtype="i4"), scaleoffset=0)
    blosc = create("blosc", (4,), "u1", chunks=(4,), compression=32001, allow_unknown_filter=True)
    blosc.id.write_direct_chunk((0,), b"1234")
    create("external", (4,), "u1", external=[("elsewhere.bin", 0, 4)])
    layout = h5py.VirtualLayout((4,), "u1")
    layout[:] = h5py.VirtualSource("elsewhere.h5", "x", (4,))
    file.create_virtual_dataset("virtual", layout)
    file["long_double"] = np.zeros(2, np.longdouble)
    file["opaque"] = np.void(b"abc")
    file["complex"] = np.array([1j])
    create("ragged", (2,), h5py.vlen_dtype("i4"))
    create("region", (2,), h5py.regionref_dtype)
    create("array", (2,), "(3,)f4")
    file["external_link"] = h5py.ExternalLink("elsewhere.h5", "/x")
    file["loop"] = h5py.SoftLink("/loop")
    file["dangling"] = h5py.SoftLink("/nowhere")
    create("promise", (100_000, 1000), "f4")
    create("chunked_promise", (10**9, 10**6), "f4", chunks=(2, 2))[0, 0] = 1
    for name, length, stored in (("bomb", 100, 1 << 22), ("short", 100, 50), ("thin", 1 << 29, 50)):
        lying = create(name, (length,), "u1", chunks=(length,), compression="gzip")
        lying.id.write_direct_chunk((0,), zlib.compress(bytes(stored)))
    zeros = create("zeros", (1200, 1 << 20), "u1", chunks=(1, 1 << 20), compression="gzip")
    megabyte = zlib.compress(bytes(1 << 20), 9)
    for row in range(len(zeros)):
        zeros.id.write_direct_chunk((row, 0), megabyte)
    padded = create("padded", (200, 1), "u1", chunks=(1, 1 << 20), maxshape=(None, None), compression="gzip")
    for row in range(len(padded)):
        padded.id.write_direct_chunk((row, 0), megabyte)


def describe(file: h5py.File, values: NDArray[Any], dtype: np.dtype[Any]) -> str:
    """Spell out an array as the Go test does."""
    if dtype.names:
        return "".join(f"{name}:{describe(file, values[name], dtype[name])}" for name in dtype.names)
    if h5py.check_ref_dtype(dtype):
        items = [h5py.h5o.get_info(file[ref].id).addr for ref in values.flat]
    elif h5py.check_string_dtype(dtype):
        items = [v.decode() if isinstance(v, bytes) else v for v in values.flat]
    else:
        bits = values.astype("f8").view("u8")
        items = ["NaN" if np.isnan(v) else b for v, b in zip(values.flat, bits.flat, strict=True)]
    return f"{list(values.shape)}".replace(",", "") + "".join(f"{item}\n" for item in items)


def digests(file: h5py.File, node: h5py.HLObject, path: str) -> dict[str, str]:
    """Digest each attribute and dataset below node, and a crowded group as a whole."""
    texts = {
        f"{path}@{name}": describe(file, np.asarray(value), node.attrs.get_id(name).dtype)
        for name, value in node.attrs.items()
    }
    found: dict[str, str] = {}
    if isinstance(node, h5py.Dataset):
        texts[path] = describe(file, np.asarray(node[()]), node.dtype)
    elif isinstance(node, h5py.Group):
        texts[path + "/"] = "\n".join(sorted(node))
        for name in node if len(node) < 1000 else ():
            found |= digests(file, node[name], f"{path}/{name}")
    return found | {key: hashlib.sha256(text.encode()).hexdigest()[:12] for key, text in texts.items()}


def save(target: Path, write: Callable[[h5py.File], None], **options: str | int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "file.h5")
        with h5py.File(path, "w", **options) as file:
            write(file)
        target.with_suffix(".h5.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        if write is not write_refused:
            with h5py.File(path) as file:
                text = json.dumps(digests(file, file, ""), indent=0, sort_keys=True)
            target.with_suffix(".json").write_text(text + "\n")


def main() -> None:
    directory = Path(sys.argv[1])
    for name, write in (("types", write_types), ("layouts", write_layouts), ("crowds", write_crowds)):
        save(directory / f"{name}_old", write, libver="earliest")
        save(directory / f"{name}_new", write, libver="latest")
    save(directory / "types_user_block", write_types, userblock_size=1024, track_order=True)
    save(directory / "small_crowds", write_small_crowds, libver="latest")
    save(directory / "refused", write_refused)


if __name__ == "__main__":
    main()

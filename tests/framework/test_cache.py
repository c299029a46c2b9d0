import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from pdfframe.framework import cache
from processes import python
from straight_line import line_data

NUMBERS = np.arange(9000.0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PDFFRAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_memory", type(cache._memory)())
    return tmp_path / "cache"


class Builder:
    def __init__(self):
        self.calls = 0

    def __call__(self):
        self.calls += 1
        return {"numbers": NUMBERS.copy()}

    def fetch(self, *key):
        """As a new process would."""
        pf.forget()
        return pf.cached("test", list(key), self)["numbers"]


def test_the_key_is_the_content_of_a_file_and_not_its_name(tmp_path):
    build, first, second = Builder(), tmp_path / "a", tmp_path / "b"
    first.write_text("one")
    second.write_text("one")
    build.fetch(first), build.fetch(second)
    assert build.calls == 1
    first.write_text("two")
    build.fetch(first)
    assert build.calls == 2


def test_keys_that_differ_have_different_digests():
    zeros = np.zeros(4)
    keys = [[zeros], [zeros.reshape(2, 2)], [zeros.astype(int)], ["a", "b"], ["ab"], [1], ["1"]]
    assert len({pf.fingerprint(*key) for key in keys}) == len(keys)
    assert pf.fingerprint({"a": np.int64(1), "b": 2}) == pf.fingerprint({"b": 2, "a": 1})


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:5000] + b"\xff" + whole[5001:],
        lambda whole: whole.replace(b"(9000,)", b"(1000,)"),
        lambda whole: whole.replace(b"<f8", b"<f4"),
    ],
)
def test_a_damaged_file_is_rebuilt_once(folder, damage):
    build = Builder()
    build.fetch()
    (file,) = folder.rglob("*.npz")
    file.write_bytes(damage(file.read_bytes()))
    for _ in range(2):
        np.testing.assert_array_equal(build.fetch(), NUMBERS)
    assert build.calls == 2


@pytest.mark.parametrize("block", [lambda path: path.mkdir(0o555), lambda path: path.touch()])
def test_a_folder_that_cannot_be_written_does_not_stop_the_work(folder, block):
    block(folder)  # A file in its place stops even the superuser.
    np.testing.assert_array_equal(Builder().fetch(), NUMBERS)


RACE = """
import sys, time
from pathlib import Path
import numpy as np
import pdfframe as pf

def build():
    Path(sys.argv[1], sys.argv[2]).touch()
    while len(list(Path(sys.argv[1]).glob("*.here"))) < 2:
        time.sleep(0.001)
    return {"numbers": np.arange(2e6)}

print(pf.cached("test", [], build)["numbers"].sum())
"""


def test_two_processes_that_build_at_once_leave_one_whole_file(folder, tmp_path):
    with ThreadPoolExecutor() as pool:
        sums = pool.map(lambda name: float(python(RACE, tmp_path, name)), ["a.here", "b.here"])
    assert list(sums) == [np.arange(2e6).sum()] * 2
    (file,) = (folder / "arrays").iterdir()
    assert len(cache._read(file)["numbers"]) == 2e6


def test_threads_wait_for_one_build():
    build, together = Builder(), threading.Barrier(4)

    def fetch(_):
        together.wait()
        return pf.cached("test", [], build)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch, range(4)))
    assert build.calls == 1


def test_callers_cannot_spoil_what_is_cached():
    with pytest.raises(ValueError, match="read-only"):
        Builder().fetch()[0] = 1
    pf.cached_dataset("test", [1], line_data)["value"][0] = 99
    xr.testing.assert_identical(pf.cached_dataset("test", [1], line_data), line_data())


def test_the_folder_keeps_to_its_size(folder, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 2.5 * NUMBERS.nbytes)
    for key in range(5):
        Builder().fetch(key)
    assert len(list(folder.rglob("*.npz"))) == 2

"""Files, read and written by gpuarray on one side and NumPy on the other."""

import io
import os
import pickle

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

TABLE = np.arange(6.0).reshape(2, 3)
SAMPLES = [TABLE, TABLE.T, TABLE.astype("c8"), TABLE > 2, TABLE[:0], np.array(3, "i2")]


def numpy_bytes(x):
    file = io.BytesIO()
    np.save(file, x)
    return file.getvalue()


def test_save_writes_numpys_bytes_and_adds_the_suffix(tmp_path):
    for host in SAMPLES:
        file = io.BytesIO()
        gp.save(file, gp.asarray(host))
        gp.save(tmp_path / "x", gp.asarray(host))
        gp.save(os.fsencode(tmp_path / "y.npy"), host)
        written = [(tmp_path / name).read_bytes() for name in ("x.npy", "y.npy")]
        assert [file.getvalue(), *written] == [numpy_bytes(host)] * 3


def test_load_reads_paths_and_file_objects_onto_a_device(tmp_path, device):
    for host in SAMPLES:
        np.save(tmp_path / "x.npy", host)
        for file in (tmp_path / "x.npy", io.BytesIO(numpy_bytes(host))):
            with gp.Device("cpu"):
                x = gp.load(file, device=device)
            assert x.device == device
            assert_same(x, host)
    assert_same(gp.load(io.BytesIO(numpy_bytes(TABLE.astype(">f8")))), TABLE)


@pytest.mark.once
def test_several_arrays_share_one_open_file_and_a_pipe_is_read_whole(tmp_path):
    with open(tmp_path / "both", "w+b") as file:
        gp.save(file, TABLE)
        gp.save(file, [1, 2])
        file.seek(0)
        assert_same([gp.load(file), gp.load(file)], [TABLE, np.array([1, 2])])
        with pytest.raises(EOFError if np.__version__ >= "1.25" else ValueError):
            gp.load(file)
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(numpy_bytes(TABLE))
    with open(reading, "rb"):
        assert_same(gp.load(f"/dev/fd/{reading}"), TABLE)


@pytest.mark.parametrize("name", ["savez", "savez_compressed"])
@pytest.mark.parametrize("to_path", [True, False])
def test_archives_go_both_ways(name, to_path, tmp_path):
    expected = {"é": TABLE.T, "arr_0": TABLE, "arr_1": np.array(2)}
    for writer, reader in [(gp, np), (np, gp)]:
        file = tmp_path / "a" if to_path else io.BytesIO()
        getattr(writer, name)(file, writer.asarray(TABLE), 2, é=writer.asarray(TABLE).T)
        source = tmp_path / "a.npz" if to_path else io.BytesIO(file.getvalue())
        with reader.load(source) as archive:
            assert archive.files == list(expected)
            assert_same([gp.asarray(x) for x in archive.values()], list(expected.values()))


@pytest.mark.parametrize("to_path", [True, False])
def test_an_archive_is_a_lazy_mapping(to_path, tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, w=TABLE, words=np.array(["a"]))
    with gp.Device.new() as private:
        archive = gp.load(path if to_path else io.BytesIO(path.read_bytes()))
    assert len(archive) == 2 and "w.npy" in archive and "x" not in archive and 1 not in archive
    assert gp.stats(private)["peak_bytes"] == 0 and "w, words" in repr(archive)
    assert_same([archive["w"], archive["w.npy"], archive.f.w], [TABLE] * 3)
    assert archive["w"].device == private and archive.get("x") is None
    assert not hasattr(archive.f, "x")
    with pytest.raises((TypeError, ValueError), match="U1"):
        archive["words"]
    archive.close()
    with pytest.raises(ValueError, match="closed"):
        archive["w"]


def test_only_cpu_maps_a_file(tmp_path, device):
    np.save(path := tmp_path / "x.npy", TABLE)
    if device.backend != "cpu":
        with pytest.raises(gp.UnsupportedError, match="only on cpu"):
            gp.load(path, "r")
        return
    with pytest.raises(ValueError, match="read-only"):
        gp.load(path, "r")[0] = 9
    gp.load(path, "r+")[0] = 9
    assert np.load(path).tolist() == [[9, 9, 9], [3, 4, 5]]


@pytest.mark.once
def test_failures_have_numpys_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        gp.load(tmp_path / "none.npy")
    assert caught.value.filename == str(tmp_path / "none.npy")
    with pytest.raises(IsADirectoryError):
        gp.load(tmp_path)
    for write in (gp.save, gp.savez):
        with pytest.raises(FileNotFoundError):
            write(tmp_path / "none" / "x", TABLE)
    with pytest.raises(ValueError, match="keyword arr_0"):
        gp.savez(tmp_path / "a", TABLE, arr_0=TABLE)
    for content, error in [(b"", EOFError), (numpy_bytes(TABLE)[:-1], ValueError)]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(error):
            gp.load(tmp_path / "bad")


@pytest.mark.once
def test_nothing_is_unpickled(tmp_path):
    for content in (pickle.dumps(TABLE), numpy_bytes(np.array([{}]))):
        (tmp_path / "x").write_bytes(content)
        for file in (tmp_path / "x", io.BytesIO(content)):
            with pytest.raises(ValueError):
                gp.load(file, allow_pickle=True)


@pytest.mark.once
def test_bfloat16_is_refused_before_anything_is_written(tmp_path):
    x, file = gp.ones(2, pytest.importorskip("ml_dtypes").bfloat16), io.BytesIO()
    for target in (file, tmp_path / "x"):
        with pytest.raises(TypeError, match="bfloat16"):
            gp.save(target, x)
    assert not file.getvalue() and not list(tmp_path.iterdir())


def test_text_and_raw_files(tmp_path, device):
    path = tmp_path / "x.txt"
    gp.savetxt(path, gp.asarray(TABLE), "%d", delimiter=",", header="a,b,c")
    assert path.read_text() == "# a,b,c\n0,1,2\n3,4,5\n"
    assert_same(gp.loadtxt(path, "i4", delimiter=",", unpack=True), TABLE.T.astype("i4"))
    assert_same(gp.genfromtxt(["1,,3"], delimiter=","), np.array([1, np.nan, 3]))
    TABLE.tofile(path)
    with gp.Device("cpu"):
        x = gp.fromfile(path, count=2, offset=8, device=device)
    assert x.device == device
    assert_same(x, np.array([1.0, 2.0]))
    with pytest.raises(TypeError, match="masked"):
        gp.genfromtxt(["1,,3"], delimiter=",", usemask=True)

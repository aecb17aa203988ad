import hashlib
import subprocess
import sys
import zlib

from mtrank.files.cache import Store, cache_folder, digest


def test_several_writers_lose_nothing(tmp_path):
    script = (
        "from mtrank.files.cache import Store; import sys, pathlib\n"
        "store = Store(pathlib.Path(sys.argv[1]))\n"
        "for n in range(500): store.put(f'{sys.argv[2]}{n}', [n])\n"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert dict(Store(tmp_path)) == {f"{name}{n}": [n] for name in "abc" for n in range(500)}


def test_damage_costs_only_the_damaged_lines(tmp_path):
    with Store(tmp_path) as store:
        for key in "abcd":
            store.put(key, {"score": 0.25, "text": "ä\n\t\ud83d"})
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"0.25", b"0.75", 1)[:-9] + b"\0\xff" * 9)
    with Store(tmp_path) as store:
        assert list(store) == ["b", "c"]
        store.put("d", 1)
    assert list(Store(tmp_path)) == ["b", "c", "d"]


def test_format_v1_stays_readable(tmp_path):
    """Users' caches look like this. If it fails, write a migration."""
    folder = tmp_path / "v1" / f"org-model-{hashlib.sha256(b'[1]').hexdigest()[:16]}"
    folder.mkdir(parents=True)
    key = hashlib.sha256(rb'[["\u00e4",null],{"a":1,"b":2}]').hexdigest()[:32]
    entry = f'{key}\t{{"score":0.5}}'.encode()
    (folder / "1-a.log").write_bytes(b"%08x\t%s\n" % (zlib.crc32(entry), entry))
    store = Store(cache_folder(tmp_path, "org/model", 1))
    assert store[digest(("ä", None), {"b": 2, "a": 1})] == {"score": 0.5}

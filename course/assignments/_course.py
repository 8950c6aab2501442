"""What is one instructor's own: private sources, the seed, and files edited by hand."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

COURSE = Path(__file__).resolve().parents[1]
ROOT = COURSE.parent
PUBLIC = {
    "assignments": COURSE / "assignments/source",
    "quizzes": COURSE / "quizzes/bank",
}
RECORD = ".written.json"


def private_folder() -> Path:
    return Path(os.environ.get("SVMELM_PRIVATE") or ROOT / "private").expanduser()


def source_folder(kind: str) -> Path:
    own = private_folder() / kind
    return own if own.is_dir() else PUBLIC[kind]


def copy_sources() -> None:
    for kind, public in PUBLIC.items():
        if source_folder(kind) == public:
            code = shutil.ignore_patterns("__*")
            shutil.copytree(public, private_folder() / kind, ignore=code)
        print(f"Your own {kind} are in {source_folder(kind)}")


def keep(name: str, number: int) -> None:
    private_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (private_folder() / f"{name}.txt").write_text(f"{number}\n", encoding="utf-8")


def kept(name: str) -> set[int]:
    path = private_folder() / f"{name}.txt"
    return {int(path.read_text(encoding="utf-8-sig"))} if path.exists() else set()


def exam_secret() -> int:
    if not kept("exam-secret"):
        keep("exam-secret", secrets.randbits(128))
    return kept("exam-secret").pop()


def _record(out: Path) -> dict:
    return json.loads((out / RECORD).read_bytes()) if (out / RECORD).exists() else {}


def _seeds_in(out: Path) -> set[int]:
    if "seed" in _record(out):
        return {_record(out)["seed"]}
    texts = b"".join(path.read_bytes() for path in out.glob("*.ipynb"))
    return {int(seed) for seed in re.findall(rb'"SEED = (\d+)', texts)}


def remembered_seed(kind: str, out: Path) -> int:
    """For a command that names none: the seed in use, or 0 for a new course."""
    seeds = _seeds_in(out) | kept(f"{kind}-seed")
    seeds = seeds or kept("assignments-seed") or _seeds_in(ROOT / "_build/assignments")
    if len(seeds) > 1:
        raise ValueError(f"the seeds {sorted(seeds)} have been used: give one of them")
    return min(seeds, default=0)


def write_files(
    out: Path,
    files: dict[str, bytes],
    seed: int,
    is_untouched: Callable[[Path], bool] = lambda path: False,
) -> None:
    """Write all or none. `is_untouched` speaks for a file of which there is no record."""
    digests = _record(out).get("files", {})
    for path in filter(Path.exists, (out / name for name in files)):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        known = digests.get(path.name)
        if not (known == digest if known else is_untouched(path)):
            raise ValueError(f"{path} may hold someone's work: move it, or use --out")
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / name).write_bytes(content)
        digests[name] = hashlib.sha256(content).hexdigest()
        record = json.dumps({"seed": seed, "files": digests})
        (out / RECORD).write_text(record, encoding="utf-8")

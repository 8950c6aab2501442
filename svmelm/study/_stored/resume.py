"""Runs jobs into CSV files, so that an interrupted run carries on where it was."""

import hashlib
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from svmelm._tables import read_stored
from svmelm.study._results_file import replace_csv, software_versions
from svmelm.study._trial import Record, run_all

TABLE_FORMAT = 1  # of every table that is no results file
SECONDS_BETWEEN_SAVES = 30
_LAST_COLUMNS = ["settings", "versions", "task", "margin", "format"]


@dataclass(frozen=True)
class Job:
    """Work that gives `n_rows` rows of one table. `run` gets the rows of its `needs`."""

    table: str  # the file's name
    key: Record  # the columns that mark its rows
    n_rows: int
    run: Callable[..., list[Record]]
    needs: tuple["Job", ...] = ()
    format: int = TABLE_FORMAT


def digest(*settings: object) -> Record:
    """The key of a job whose rows these settings decide."""
    return {"settings": "s" + hashlib.sha256(repr(settings).encode()).hexdigest()[:10]}


def run_jobs(
    jobs: Sequence[Job],
    directory: Path,
    *,
    n_jobs: int | None = None,
    progress: bool = False,
) -> int:
    """Run the jobs that `directory` does not hold whole, and return their number."""
    directory.mkdir(parents=True, exist_ok=True)
    store = Store(jobs, directory)
    return store.run(store.missing(), n_jobs, progress)


class Store:
    """The tables of some jobs, which must be all the jobs of those tables. Other tables
    may hold jobs that these need, and are only read."""

    def __init__(self, jobs: Sequence[Job], directory: Path) -> None:
        self.jobs, self.directory = jobs, directory
        self.held: dict[tuple[object, ...], list[Record]] = {}
        self.changed: set[str] = set()
        for table in dict.fromkeys(job.table for job in jobs):
            self._open(table, [job for job in jobs if job.table == table])
        own = {job.table for job in jobs}
        needs = [need for job in jobs for need in job.needs if need.table not in own]
        for table in dict.fromkeys(need.table for need in needs):
            self._read(table, [need for need in needs if need.table == table])

    def records(self, job: Job) -> list[Record]:
        return self.held.get(_name(job), [])

    def missing(self) -> list[Job]:
        return [job for job in self.jobs if not self.records(job)]

    def run(self, jobs: list[Job], n_jobs: int | None, progress: bool) -> int:
        saved, count = time.monotonic(), 0
        bar = tqdm(total=len(jobs), unit="job", disable=not (progress and jobs))
        try:
            while ready := [
                job
                for job in jobs
                if not self.records(job) and all(map(self.records, job.needs))
            ]:
                work = [
                    partial(job.run, *map(self.records, job.needs)) for job in ready
                ]
                for position, records in run_all(work, n_jobs):
                    self._add(ready[position], records)
                    count += 1
                    bar.update()
                    if time.monotonic() > saved + SECONDS_BETWEEN_SAVES:
                        self._save()
                        saved = time.monotonic()
        finally:
            bar.close()
            self._save()
        if left := [job for job in jobs if not self.records(job)]:
            raise ValueError(
                f"{left[0].table} needs results that {self.directory} lacks. Run the "
                "whole study first."
            )
        return count

    def _add(self, job: Job, records: list[Record]) -> None:
        stamp = {"versions": software_versions(), "format": job.format}
        marks = job.key | (stamp if "settings" in job.key else {})
        self.held[_name(job)] = [record | marks for record in records]
        self.changed.add(job.table)

    def _read(self, table: str, jobs: list[Job]) -> bool:
        """Hold the rows of these jobs, and tell whether the table has any others."""
        path = self.directory / table
        if not path.exists():
            return False
        columns, found = list(jobs[0].key), defaultdict(list)
        for record in read_stored(path, jobs[0].format, columns).to_dict("records"):
            found[table, *(record[name] for name in columns)].append(record)
        for job in jobs:
            if len(found.get(_name(job), [])) == job.n_rows:
                self.held[_name(job)] = found.pop(_name(job))
        return bool(found)

    def _open(self, table: str, jobs: list[Job]) -> None:
        if self._read(table, jobs):
            path = self.directory / table
            stamp = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
            kept = Path(shutil.copy(path, path.with_suffix(f".{stamp}.old")))
            tqdm.write(
                f"{path.name} has rows with other settings, or of jobs that lost rows. "
                f"It is kept as {kept.name}."
            )
            self.changed.add(table)

    def _save(self) -> None:
        for name in sorted(self.changed):
            path = self.directory / name
            table = pd.DataFrame(
                [r for job in self.jobs if job.table == name for r in self.records(job)]
            )
            if table.empty:
                path.unlink()  # all its rows are in the copy that _open kept
                continue
            if "settings" in table:
                last = [column for column in _LAST_COLUMNS if column in table]
                table = table[[*table.columns.difference(last, sort=False), *last]]
            times = dict.fromkeys(table.filter(like="_seconds"), 6)
            replace_csv(path, table.round(times))
        self.changed.clear()


def _name(job: Job) -> tuple[object, ...]:
    return job.table, *job.key.values()

"""Convert the chapters to the plain notebooks that `svmelm notebooks` hands out."""

import argparse
from pathlib import Path

from notebook_tools.book import read_book
from notebook_tools.plain import write_notebooks

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="DIR", help="must not exist yet")
    out = parser.parse_args().out
    out.mkdir(parents=True)
    write_notebooks(read_book(Path(__file__).resolve().parents[1]), out)

#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Its own Python may be too old for svmelm.
set -euo pipefail
cd "$(dirname "$0")"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
fi
python3 -m pip install --quiet --target tools uv
export UV_COMPILE_BYTECODE="${UV_COMPILE_BYTECODE:-1}"
# Notebooks run as the user nobody, who must reach Python but no copy of the solutions.
rm -f /tmp/autograder.zip
export UV_PYTHON_INSTALL_DIR=/opt/svmelm/python
tools/bin/uv venv --python ">=3.11,<3.14" /opt/svmelm/environment
tools/bin/uv pip install --quiet --python /opt/svmelm/environment --constraint constraints.txt "./{{ wheel }}[teach]"

#!/bin/sh
# Creates a virtual environment in the given folder, unless a working one is there.
set -eu
venv=$1

[ -e "$venv/bin/pip" ] && [ -x "$venv/bin/python" ] && exit

python=
for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    echo "trickhall needs Python 3.11 or newer. Name one with: make PYTHON=/path/to/python" >&2
    exit 1
fi

# Debian and Ubuntu package this part of the standard library separately.
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    echo "Installing: ${sudo:+sudo }apt-get install -y $package" >&2
    $sudo apt-get update || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y "$package"
fi

"$python" -m venv --clear "$venv"

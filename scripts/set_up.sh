#!/bin/sh
# Installs the given pins and this checkout into .venv, unless that has been done already.
set -eu
pins=$1
stamp=.venv/installed-$pins

sh scripts/make_venv.sh .venv

# The path counts too: a copied checkout must not go on running the original's code.
fingerprint() { { pwd -P; cat pyproject.toml "$1"; } | cksum; }

[ -e "$stamp" ] && [ "$(cat "$stamp")" = "$(fingerprint "$pins")" ] && exit

echo "Installing $pins into .venv" >&2
rm -f .venv/installed-*
.venv/bin/python -m pip install --quiet --disable-pip-version-check -r "$pins" -e .
# The development pins include the runtime ones.
for installed in requirements.txt "$pins"; do
    fingerprint "$installed" >".venv/installed-$installed"
done

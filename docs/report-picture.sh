#!/bin/sh
# Makes docs/report.png again. Needs chromium, and a font with Korean such as Noto Sans CJK.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo run --quiet -- report examples/den.toml -o "$work/den.html" --time-limit 120
# Chromium does not start as root unless its sandbox is off.
if [ "$(id -u)" = 0 ]; then set -- --no-sandbox; else set --; fi
chromium --headless "$@" --hide-scrollbars --log-level=3 --user-data-dir="$work/profile" \
    --window-size=1100,1838 --screenshot="$PWD/docs/report.png" "file://$work/den.html"

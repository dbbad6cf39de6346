#!/bin/sh
# Makes docs/report.png again. Needs chromium, and a font with Korean such as Noto Sans CJK.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo run --quiet -- report examples/den.toml -o "$work/den.html" --time-limit 120
# Chromium's sandbox does not start in most containers, and the page has no script.
chromium --headless --no-sandbox --hide-scrollbars --log-level=3 --user-data-dir="$work/profile" \
    --window-size=1100,1838 --screenshot="$PWD/docs/report.png" "file://$work/den.html"

#!/bin/sh
# Fetch the report's chart library, and the licences of all that is bundled in it, with npm.
set -eu

vendor="$(cd "$(dirname "$0")/.." && pwd)/services/genderlens/report/static/vendor"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

npm install --silent --ignore-scripts --prefix . chart.js@4.6.4 @kurkle/color@0.6.6
mkdir -p "$vendor"
# The source map is not shipped, so a browser must not ask for it.
sed '/^\/\/# sourceMappingURL=/d' node_modules/chart.js/dist/chart.umd.min.js > "$vendor/chart.min.js"
cat node_modules/chart.js/LICENSE.md node_modules/@kurkle/color/LICENSE > "$vendor/LICENSE.md"

#!/usr/bin/env bash
# shellcheck disable=SC2016
# Fills fuzz/corpus with a first few inputs for each target, from the fixtures. Run it from the project's root.
set -euo pipefail
mkdir -p fuzz/corpus/{nquads,records,rdf_patch,reply,pattern}

# seed TARGET: keeps stdin under the name of its checksum.
seed() {
  local text
  text=$(cat)
  printf '%s' "$text" > "fuzz/corpus/$1/seed-$(cksum <<< "$text" | cut -d ' ' -f 1)"
}

split -l 8 fixtures/af603a9/suite/reference.nt fuzz/corpus/nquads/seed-
for stream in fixtures/format-1/*.jsonl fixtures/af603a9/scores.jsonl; do
  # Its first line, one record, and its last line.
  grep -v '^{"type":"graph"' "$stream" | sed -n '1p; 2p; $p' | seed records
done
for case in fixtures/*/suite/k*/case-*; do
  seed rdf_patch < "$case/repair.rdfp"
  seed reply < "$case/repair.rdfp"
  printf '<think>\n~~~\nCLEAR ALL\n~~~\n</think>\nSo:\n```sparql\n%s\n```\nDone.' "$(cat "$case/repair.ru")" | seed reply
done
grep -rhoP 'sh:pattern "\K[^"]*' fixtures | sort -u | while read -r pattern; do
  printf '%s\n\nAHU-101' "${pattern//\\\\/\\}" | seed pattern
done
for pattern in '^(?=.*\d)(?!a)\p{Lu}\i\c*$' '(a|[^b-d-[c]]{1,3}?)\1.\s'; do
  printf '%s\nsmx\nAa1' "$pattern" | seed pattern
done

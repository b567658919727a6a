#!/bin/sh
# Writes the secrets of compose.yaml to the .env beside it. Those that are there already are kept.
set -eu
umask 077
file=$(dirname "$0")/.env
touch "$file"
for name in BALEEN_API_TOKEN BALEEN_VIEWER_TOKEN BALEEN_SEAL_KEY \
  NATS_FRONTIER_PASSWORD NATS_WORKER_PASSWORD NATS_SCANPOOL_PASSWORD \
  S3_ACCESS_KEY S3_SECRET_KEY AGENTS_ACCESS_KEY AGENTS_SECRET_KEY; do
  if ! grep -q "^$name=." "$file"; then
    # An editor may have left the last line open.
    [ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
    echo "$name=$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')" >>"$file"
  fi
done

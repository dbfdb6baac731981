#!/usr/bin/env bash
# Starts the services of the disposable store, on loopback, unless they already
# answer. They are looked for beside the store: a MariaDB data folder named
# `mysql` and an OpenSearch home named `opensearch`. A store whose services run
# elsewhere needs neither.
set -euo pipefail

home=$(dirname "${1:?usage: services.sh STORE}")

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

await() {
  for _ in $(seq 240); do
    listening "$2" && return
    sleep 0.5
  done
  echo "$1 did not start; see $home/$1.log" >&2
  exit 1
}

if [ -d "$home/mysql" ] && ! listening 3306; then
  setsid mariadbd --no-defaults --user="$(id -un)" --datadir="$home/mysql" --socket="$home/mysql.sock" \
    --bind-address=127.0.0.1 --port=3306 --innodb-buffer-pool-size=512M --innodb-flush-log-at-trx-commit=2 \
    </dev/null >"$home/mysql.log" 2>&1 &
  await mysql 3306
fi

if [ -d "$home/opensearch" ] && ! listening 9200; then
  search=$(realpath "$home/opensearch")
  as=()
  if [ "$(id -u)" = 0 ]; then # OpenSearch does not run as root.
    as=(setpriv --clear-groups --reuid="$(stat -c %u "$search")" --regid="$(stat -c %g "$search")")
  fi
  # Without exec a shell would stay behind and hold our output open, and `make test | tee` would never end.
  (cd "$search" && exec setsid "${as[@]}" bin/opensearch) </dev/null >"$home/opensearch.log" 2>&1 &
  await opensearch 9200
fi

#!/bin/bash
# a program that is gone comes from a debuginfod server
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need debuginfod python3
mkdir served
compile served/fields fields
cp served/fields fields
synthesize "$PWD/fields" 'set_total+0*7'
rm fields

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
debuginfod -F -d :memory: -p "$port" served >server.log 2>&1 &
trap 'kill $!; rm -rf "$scratch"' EXIT
export DEBUGINFOD_URLS=http://127.0.0.1:$port no_proxy=127.0.0.1
# The server scans its folder after it starts, and the client remembers a miss.
for try in $(seq 100); do
	DEBUGINFOD_CACHE_PATH=$PWD/cache$try run report -n
	grep -q account out && break
	sleep 0.2
done
has ' 7 .*struct account \+0x58 \(total\)'

#!/bin/bash
# go's pprof reads --pprof, and merges the profiles of two builds
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

need go
compile_names
synthesize "$PWD/names" 'count_keys+0*60' 'read_odd+0*40' 'main+0*3'
run report --pprof one.pb.gz
sed 's/gap\[128\]/gap[64]/' "$workloads/names.cc" >other.cc
g++ -std=c++17 -O2 -g -fcf-protection=none -o other other.cc
synthesize --event timer "$PWD/other" 'count_keys+0*7'
"$DT" annotate --skid=off --pprof - >two.pb.gz

pprof() {
	last="pprof $*"
	go tool pprof "$@" >out 2>err || fail "$(cat err)"
	[ ! -s err ] || fail "pprof complains: $(cat err)"
}

pprof -top -cum one.pb.gz two.pb.gz
has '^Type: samples'
has ' of 110 total'
has ' 67 +60.91%  struct table<script<int>, long int>$'
has ' 67 +60.91%  struct table<script<int>, long int>.count$'
has '^ +67 .* count_keys$'
has ' 40 .*struct </script><!--<script>alert\(1\)</script>\\x1b'
pprof -traces -lines one.pb.gz
[ "$(grep -A2 ' 60 ' out | sed 's/:[0-9]*$//; s,/.*/,,' | tr -s ' \n' ' ')" = \
	' 60 count_keys names.cc struct table<script<int>, long int>.count struct table<script<int>, long int> ' ] ||
	fail "the stack is not function, field, type: $(cat out)"
pprof -top -sample_index=reads one.pb.gz
has ' of 100 total'
pprof -tags one.pb.gz
has '60.*table<script<int>, long int>.count'
has '100.*%\): test$'
has "$(readelf -n names | sed -n 's/.*Build ID: //p')\$"
synthesize --step 2500000000 "$PWD/names" count_keys+0 count_keys+0
touch -d '2024-03-05 12:00:10 UTC' perf.data
run report --pprof timed.pb.gz
TZ=UTC pprof -top timed.pb.gz
has "^Build ID: $(readelf -n names | sed -n 's/.*Build ID: //p')"
has '^Duration: 2.50s'
TZ=UTC pprof -raw timed.pb.gz
has '^Time: 2024-03-05 12:00:07.5 '

# The number of memory samples says nothing of their cost.
synthesize --memory "$PWD/names" 'count_keys+0*10:pebs-ram' 'read_odd+0*200:pebs-l1'
run report --pprof memory.pb.gz
pprof -top memory.pb.gz
has '^Type: latency'
has '^ +4000 +80.00% .* count_keys$'

#!/usr/bin/env bash
# Usage: soak.sh [HANDSHAKES RELOADS]
#
# One nginx worker serves every group, with damaged shares in between, and must not grow. Then nginx
# reloads under the same load, and its master must not grow. The default run is tiny, and reports
# memory without judging it; test/soak makes the full one.

source "$(dirname "$0")/harness.sh"
source "$(dirname "$0")/load.sh"

readonly TOLERANCE=5     # per cent
readonly WARM_UP=10000   # handshakes, by which a worker's heap has settled
readonly FIRST_RELOADS=5 # and the master's, which holds two configurations during each
handshakes=${1-200} reloads=${2-2}
if [[ $# -gt 2 || ! $handshakes =~ ^[1-9][0-9]{1,6}$ || ! $reloads =~ ^[1-9][0-9]{0,2}$ ]] ||
  ((handshakes < 100 || handshakes > 1000000)); then
  die "usage: $0 [HANDSHAKES RELOADS], with 100 to 1000000 handshakes and 1 to 999 reloads"
fi
groups=("${all_groups[@]}" X25519)
problems=()

# The large curves cost libcrypto many times what a KEM does, so the other groups get three turns.
mix=("${groups[@]}")
for group in "${groups[@]}" "${groups[@]}"; do
  [[ $group =~ ^(p384|p521|x448)_ ]] || mix+=("$group")
done

count_in_log() {
  grep -cE "$1" "$server_log" || true
}

workers_exited() {
  (($(count_in_log 'worker process [0-9]+ exited') >= $1))
}

# memory PID: prints the resident KiB, and those of them that no file backs, where a leak would be.
memory() {
  awk '/^VmRSS:/ { all = $2 } /^RssAnon:/ { print all, $2 }' "/proc/$1/status" ||
    die "process $1 has ended" "$server_log"
}

# compare WHO WHEN MEMORY WHEN MEMORY JUDGE
compare() {
  local all anonymous all_later anonymous_later
  read -r all anonymous <<<"$3"
  read -r all_later anonymous_later <<<"$5"
  printf '%-6s after %-18s %7d KiB resident, %7d KiB anonymous\n' \
    "$1" "$2:" "$all" "$anonymous" "$1" "$4:" "$all_later" "$anonymous_later"
  if (($6)) && ((100 * all_later > (100 + TOLERANCE) * all ||
    100 * anonymous_later > (100 + TOLERANCE) * anonymous)); then
    problems+=("the $1 grew by more than $TOLERANCE%")
  fi
}

serve() {
  start_load "$1" "${mix[@]}"
  finish_load || problems+=("a client failed")
}

soak_one_worker() {
  local early=$((handshakes >= 2 * WARM_UP ? WARM_UP : handshakes / 2)) worker before after
  worker=$(sed -n 's/.*start worker process \([0-9]\+\)$/\1/p' "$server_log")
  serve "$early"
  before=$(memory "$worker")
  serve $((handshakes - early))
  after=$(memory "$worker")
  compare worker "$early handshakes" "$before" "$(connections honest ok) handshakes" "$after" \
    $((early == WARM_UP))
}

soak_reloads() {
  local early=$((reloads > FIRST_RELOADS ? FIRST_RELOADS : 1)) master before after i
  local between=$((handshakes >= WARM_UP ? 200 : 10)) # handshakes
  master=$(<"$work/nginx.pid")
  start_load 1000000 "${mix[@]}"
  for ((i = 1; i <= reloads; i++)); do
    let_serve "$between"
    kill -HUP "$master"
    wait_until workers_exited "$i"
    after=$(memory "$master")
    ((i != early)) || before=$after
  done
  let_serve "$between"
  stop_load || problems+=("a client failed during the reloads")
  compare master "reload $early" "$before" "reload $reloads" "$after" $((reloads > FIRST_RELOADS))
}

sed 's/worker_processes 2/worker_processes 1/' "$nginx_template" >"$work/nginx.conf.in"
nginx_template=$work/nginx.conf.in
server_lifetime=$((600 + handshakes / 20))
start_server nginx "${groups[@]}"
soak_one_worker
soak_reloads

crashes=$(count_in_log 'exited (on signal|with code [^0])')
echo "honest handshakes: $(connections honest ok) completed, $(connections honest failed) failed"
echo "damaged shares: $(connections damaged ok) answered rightly, $(connections damaged failed) not"
echo "${#groups[@]} groups, $reloads reloads, $crashes crashes, $SECONDS seconds"
grep ' failed' "$load_log" >&2 || true
stop_server
((${#problems[@]} == 0)) || die "${problems[*]}"

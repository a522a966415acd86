#!/bin/sh
# Runs Schemathesis against a throwaway server. Arguments go to `schemathesis run`. See docs/rest.md.
# It makes up URLs, paths and commands, so both run with loopback as their only network, a read-only disk and no
# engine: nothing that it names can start.
set -eu
cd "$(dirname "$0")/../.."

if [ "${1:-}" != --confined ]; then
  for need in bwrap curl schemathesis; do
    command -v "$need" >/dev/null || { echo "$need is not on PATH. Install it." >&2; exit 1; }
  done
  exec bwrap --unshare-net --unshare-pid --die-with-parent --ro-bind / / --dev /dev --proc /proc --tmpfs /run \
    --clearenv --setenv PATH "$PATH" sh test/fuzz/api.sh --confined "$@"
fi
shift

root=$PWD
url=http://127.0.0.1:8999
lemming() { node "$root/dist/lemming.cjs" "$@"; }
export HOME=/run/fuzz LEMMING_HOME=/run/fuzz/.lemming TMPDIR=/run LANG=C.UTF-8
export SCHEMATHESIS_HOOKS="$root/test/fuzz/hooks.py"
export LEMMING_TOKEN=lem_for-the-fuzzer-alone LEMMING_LOG_LEVEL=error DOCKER_HOST=unix:///run/no-engine.sock

# A project with a history, so that answers hold real attempts, diffs and runs.
mkdir -p "$HOME/projects/shop"
cd "$HOME/projects/shop"
echo '# Shop' >README.md
git init --quiet
git add README.md
git -c user.name=Fuzz -c user.email=fuzz@example.com commit --quiet --message Start
cat >"$HOME/agent" <<'AGENT'
id=$LEMMING_PARENT_TASK_ID
echo "Working on $id" | tee "$id.txt"
lemming progress "$id" 'A note'
case $id in asks) lemming ask 'Which one?' ;; breaks) exit 1 ;; *) lemming complete "$id" ;; esac
AGENT
cat >tasks.yml <<ROADMAP
config: { runner: sh $HOME/agent, hooks: [], check: test -e README.md, retries: 1 }
tasks:
  - { id: lands, description: Lands, needs: [] }
  - { id: breaks, description: Breaks, needs: [] }
  - { id: asks, description: Asks, needs: [] }
  - { id: waits, description: Waits, needs: [asks] }
ROADMAP
lemming run --sandbox none --keep-going >/dev/null 2>&1 || test -e lands.txt
lemming exec --sandbox none --runner "sh $HOME/agent" 'On the side' >/dev/null 2>&1
cp -a "$HOME" /run/seed

cd /run
lemming serve --projects "$HOME/projects" >/dev/null &
curl --silent --fail --retry 60 --retry-delay 1 --retry-connrefused "$url/api/health" >/dev/null

# The demo is left out because it runs without an engine.
schemathesis run "$url/api/openapi.json" --header "Authorization: Bearer $LEMMING_TOKEN" \
  --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
  --checks negative_data_rejection,unsupported_method,allow_header_conformance \
  --exclude-operation-id startDemo "$@"

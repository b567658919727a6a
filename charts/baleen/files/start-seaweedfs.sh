#!/bin/sh
# Starts SeaweedFS with two S3 identities: the frontier, and agents under the agents-policy.json
# beside this script. The keys come from the environment. Arguments go to `weed server`, and must
# include -dir=FOLDER.
set -eu

# quoted prints text as a JSON string, without line ends.
quoted() { printf '"%s"' "$(printf %s "$1" | tr -d '\r\n' | sed 's/[\\"]/\\&/g')"; }

# SeaweedFS serves everyone when it has no identities, so an empty key must stop it.
: "${FRONTIER_ACCESS_KEY:?}" "${FRONTIER_SECRET_KEY:?}" "${AGENTS_ACCESS_KEY:?}" "${AGENTS_SECRET_KEY:?}"
policy=$(cat "$(dirname "$0")/agents-policy.json")
identities=$(mktemp)
cat >"$identities" <<END
{
  "identities": [
    {
      "name": "frontier", "actions": ["Admin", "Read", "Write", "List"],
      "credentials": [{"accessKey": $(quoted "$FRONTIER_ACCESS_KEY"), "secretKey": $(quoted "$FRONTIER_SECRET_KEY")}]
    },
    {
      "name": "agents", "policyNames": ["agents"],
      "credentials": [{"accessKey": $(quoted "$AGENTS_ACCESS_KEY"), "secretKey": $(quoted "$AGENTS_SECRET_KEY")}]
    }
  ],
  "policies": [{"name": "agents", "content": $(quoted "$policy")}]
}
END

for argument; do
  case $argument in -dir=*) dir=${argument#-dir=} ;; esac
done
# SeaweedFS answers a PUT before its data, its index and the filer's database are on the disk, and has no setting that
# syncs all three. The attribute S makes the file system sync every write, and new files inherit it. Only a folder's
# owner may set it, and a volume's top folder is often root's, so the data lies one level down.
data=${dir:?give -dir=FOLDER}/synced
mkdir -p "$data"
# Version 0.1.0 kept it at the top.
for old in "$dir"/*.dat "$dir"/*.idx "$dir"/*.vif "$dir"/vol_dir.uuid "$dir"/filerldb2 "$dir"/m[0-9]*; do
  if [ -e "$old" ]; then mv "$old" "$data"; fi
done
chattr -R +S "$data" || true
case $(lsattr -d "$data" | cut -d ' ' -f 1) in
  *S*) sync -f "$data" ;;
  *) echo "$dir cannot sync by attribute: mount it with the option sync, or a power cut can lose writes" >&2 ;;
esac

# Each bucket takes a volume. By default it would take seven, of the eight that there are.
export WEED_MASTER_VOLUME_GROWTH_COPY_1=1
# The master, volume server and filer ask for no credentials, so they stay on loopback.
# On a disk that has filled, the filer cannot even delete. Free space is checked once a minute, so leave a minute's worth.
exec weed -logtostderr server -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -volume.max=10000 -master.volumeSizeLimitMB=1024 -volume.minFreeSpace=1GiB -volume.preStopSeconds=1 \
  -s3 -s3.config="$identities" -s3.iam=false -s3.port.iceberg=0 "$@" -dir="$data"

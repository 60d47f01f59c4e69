#!/usr/bin/env bash
# Runs the tiny workflow on a one-node Slurm on loopback, and checks its CSVs against a local run's.
# Its articles are the example dump in several files, whose table is also checked against a single job's.
# For a throwaway Debian machine, as root, after: apt-get install slurmctld slurmd slurm-client munge
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
export PATH="$project/.venv/bin:$PATH"
if [ -e /etc/slurm/slurm.conf ]; then
  echo "This machine already has a Slurm configuration, which this script would replace." >&2
  exit 1
fi
pip install --quiet --constraint "$project/constraints.txt" snakemake-executor-plugin-slurm

scratch=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf /etc/slurm/slurm.conf "$scratch"' EXIT
cat >/etc/slurm/slurm.conf <<EOF
ClusterName=loopback
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
EOF
install -d -o munge -g munge /run/munge
setpriv --reuid munge --regid munge --init-groups munged --foreground >"$scratch/munged.log" 2>&1 &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  "$daemon" -D >"$scratch/$daemon.log" 2>&1 &
  daemons+=($!)
done
timeout 60 bash -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 1; done'

python "$project/tests/workflow/split_dump.py" write "$scratch/dumps"
run() {
  snakemake --snakefile "$project/Snakefile" --configfile "$project/tests/workflow/tiny.yaml" "$@" \
    --config articles="$scratch/dumps"
}
run --directory "$scratch/cluster" --profile "$project/profiles/slurm" --cores "$(nproc)" \
  --slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2
run --directory "$scratch/local" --cores all --quiet all
cd "$scratch/local/results/tiny"
find . -name '*.csv' -print0 | xargs -0 -I {} cmp {} "$scratch/cluster/results/tiny/{}"
echo "Slurm and a local run agree on all $(find . -name '*.csv' | wc -l) CSV files."
python "$project/tests/workflow/split_dump.py" check "$scratch/dumps" "$scratch/cluster"

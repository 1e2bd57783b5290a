#!/bin/sh
# A job over TCP on three hosts, which are network namespaces, and a job of 64 ranks.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh
isolate "$0"
ip link set lo up

NET=10.77.0

# This namespace is host 1, and holds the bridge.
make_hosts() {
    mkdir -p /run/netns
    mount -t tmpfs none /run/netns
    ip link add hub type bridge
    ip address add $NET.1/24 dev hub
    ip link set hub up
    for host in 2 3; do
        ip netns add $NET.$host
        ip link add port$host type veth peer name eth0 netns $NET.$host
        ip link set port$host master hub up
        ip -n $NET.$host address add $NET.$host/24 dev eth0
        ip -n $NET.$host link set eth0 up
        ip -n $NET.$host link set lo up
    done
    # In place of ssh. The other hosts see an empty folder where host 1 has its files.
    cat >../agent <<END
#!/bin/sh
host=\$1
shift
exec ip netns exec "\$host" unshare --uts sh -c \
    "hostname host\${host##*.} && mount -t tmpfs none '$PWD' && cd '$PWD' && \$*"
END
    chmod +x ../agent
}

on_hosts() {
    mpirun --timeout 120 -q --allow-run-as-root --bind-to none --host $NET.1:2,$NET.2:2,$NET.3:1 -x PATH \
        --mca plm_rsh_agent "$PWD/../agent" --mca plm_rsh_no_tree_spawn 1 --mca mpi_yield_when_idle 1 \
        --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include $NET.0/24 \
        --mca oob_tcp_if_include $NET.0/24 "$@"
}

# agrees LAUNCHER PROBLEM OPTION...
agrees() {
    launcher=$1 problem=$2
    shift 2
    "${problem}seq" "$@" -o seq.model -j seq.report
    $launcher "${problem}par" "$@" -o par.model -j par.report
    cmp seq.model par.model
    same_rows seq.report par.report
}

three_hosts_agree_with_seq() {
    needs_mpi
    make_hosts
    cp "$ROOT/problems/data/digits.csv" .
    same "$(on_hosts hostname | sort -u | grep -c '')" 3
    same "$(on_hosts sh -c '! test -e digits.csv || echo seen' | grep -c seen)" 2
    agrees on_hosts cnt -N8 -O1 -b0 -i10 -y8
    agrees on_hosts enc -N14 -M2 -y2 -r12
    agrees on_hosts tab digits.csv -g9 -i5 -y2
}

sixty_four_ranks_agree_with_seq() {
    needs_mpi
    agrees "ranks 64" cnt -N8 -O1 -b0 -i64 -y4
    agrees "ranks 64" cmp -N5 -r100
}

run three_hosts_agree_with_seq sixty_four_ranks_agree_with_seq

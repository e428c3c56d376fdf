package sandbox

// NodeAddress is the address of a sandbox that has run NodeSetup.
const NodeAddress = "192.0.2.11"

// NodeSetup is a script that makes a sandbox fit for a real kubelet and containerd. Its one network link has both
// ends inside, and the kernel's settings are read-only, with stand-ins for those that the kubelet would change.
const NodeSetup = `
for folder in /var/lib/kubelet /var/lib/containerd; do
  mkdir -p $folder
  mount -t tmpfs tmpfs $folder
done
mount --bind /proc/sys /proc/sys
{ echo /proc/sys; findmnt --submounts --raw --noheadings --output TARGET /sys; } | xargs -n1 mount -o remount,bind,ro
while read -r name value; do
  echo "$value" >"/run/$(basename "$name")"
  mount --bind "/run/$(basename "$name")" "/proc/sys/$name"
done <<END
vm/overcommit_memory 1
vm/panic_on_oom 0
kernel/panic 10
kernel/panic_on_oops 1
kernel/keys/root_maxkeys 1000000
kernel/keys/root_maxbytes 25000000
END
ip link add near type veth peer name far
for link in lo near far; do ip link set $link up; done
ip address add ` + NodeAddress + `/24 dev near
ip route add default dev near
hostname cp-1
rm -f /etc/hosts /etc/resolv.conf
printf '127.0.0.1 localhost\n` + NodeAddress + ` cp-1\n' >/etc/hosts
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
mkdir -p /run/bin /etc/cni/net.d /var/lib/etcd
ln -s /bin/true /run/bin/crictl
echo '{"cniVersion": "0.4.0", "name": "none", "plugins": [{"type": "loopback"}]}' >/etc/cni/net.d/none.conflist
`

//! The system calls that Landlock does not govern.

use std::{collections::BTreeMap, env::consts::ARCH};

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use crate::Network;

/// The user's keyring, and ways to reach the kernel that a filter cannot see into.
const FORBIDDEN: [i64; 9] = [
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_io_uring_setup,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_setns,
    libc::SYS_unshare,
];
/// Calls with this bit in their number belong to the x32 interface, which has numbers of its own.
const X32: u32 = 0x4000_0000;
const SOCKET_TYPE: u64 = 0xf;

type Calls = BTreeMap<i64, Vec<SeccompRule>>;

pub(super) fn restrictions(network: Network) -> Result<Vec<BpfProgram>, BackendError> {
    let mut refused: Calls = FORBIDDEN.into_iter().map(|call| (call, Vec::new())).collect();
    if network != Network::Host {
        refused.extend(ways_round_the_network_rules()?);
    }
    // These report success and do nothing, so that no process leaves the group by which the job is ended.
    let ignored = [libc::SYS_setsid, libc::SYS_setpgid].into_iter().map(|call| (call, Vec::new())).collect();
    let answer = |calls: Calls, errno: i32| -> Result<BpfProgram, BackendError> {
        let action = SeccompAction::Errno(errno.unsigned_abs());
        SeccompFilter::new(calls, SeccompAction::Allow, action, ARCH.try_into()?)?.try_into()
    };
    let no_x32 = by_number(libc::BPF_JGE, &[X32], libc::SECCOMP_RET_KILL_PROCESS);
    Ok(vec![answer(refused, libc::EACCES)?, answer(ignored, 0)?, no_x32])
}

fn ways_round_the_network_rules() -> Result<Calls, BackendError> {
    let argument = |index, comparison, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.unsigned_abs().into())
    };
    let rule = |conditions| SeccompRule::new(conditions).map(|rule| vec![rule]);
    let family_is_not = |family| argument(0, SeccompCmpOp::Ne, family);
    let has_type = |kind| SeccompRule::new(vec![argument(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE), kind)?]);
    // TCP Fast Open connects without a call to `connect`.
    let fast_open = |flags| {
        let mask = SeccompCmpOp::MaskedEq(libc::MSG_FASTOPEN.unsigned_abs().into());
        rule(vec![argument(flags, mask, libc::MSG_FASTOPEN)?])
    };
    Ok(Calls::from([
        (libc::SYS_socket, rule(vec![family_is_not(libc::AF_INET)?, family_is_not(libc::AF_INET6)?])?),
        // One of a pair of datagram sockets can still send to any socket file.
        (libc::SYS_socketpair, vec![has_type(libc::SOCK_DGRAM)?, has_type(libc::SOCK_RAW)?]),
        (libc::SYS_sendto, fast_open(3)?),
        (libc::SYS_sendmsg, fast_open(2)?),
        (libc::SYS_sendmmsg, fast_open(3)?),
    ]))
}

/// Hands `socket` and `bind` to us.
pub(super) fn socket_calls() -> BpfProgram {
    by_number(libc::BPF_JEQ, &[libc::SYS_socket as u32, libc::SYS_bind as u32], libc::SECCOMP_RET_USER_NOTIF)
}

/// A filter that takes `action` when a call's number compares so with one of `numbers`.
/// seccompiler can express neither a range of calls nor a hand-over.
fn by_number(comparison: u32, numbers: &[u32], action: u32) -> BpfProgram {
    let step = |code: u32, k, skip_unless| sock_filter { code: code as u16, jt: 0, jf: skip_unless, k };
    let mut program = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    for &number in numbers {
        program.extend([step(libc::BPF_JMP | comparison, number, 1), step(libc::BPF_RET, action, 0)]);
    }
    program.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    program
}

//! The few calls for which no library has a safe form. All of the gate's unsafe code is here.
#![expect(unsafe_code, reason = "seccomp's notifications and `pre_exec` have no safe interface")]

use std::{
    io,
    os::{
        fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::Command,
    ptr,
};

use seccompiler::BpfProgram;

fn checked<T: Into<i64> + Copy>(returned: T) -> io::Result<T> {
    if returned.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(returned) }
}

/// Confines the child alone. A confined thread of ours would be open to the job, memory and all.
pub(super) fn restrict_on_exec(command: &mut Command, rules: OwnedFd, filters: Vec<BpfProgram>) {
    let restrict = move || {
        // These also set "no new privileges", which Landlock requires.
        for filter in &filters {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        // SAFETY: the call takes an open descriptor and no pointer.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) }).map(drop)
    };
    // SAFETY: `restrict` only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(restrict) };
}

/// System calls that wait for our answer.
pub(super) struct Requests(OwnedFd);

pub(super) struct Request<'a> {
    requests: &'a Requests,
    notice: libc::seccomp_notif,
}

impl Requests {
    /// Applies `filter` to this thread, and so to the processes that it starts.
    pub(super) fn divert(filter: &BpfProgram) -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let program =
            libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: the kernel only reads `program`, whose instructions have libc's layout and outlive the call.
        let listener = checked(unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
        })?;
        // SAFETY: the call returned a new descriptor, which nothing else owns.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(listener as i32) }))
    }

    /// `None` once no process is left under the filter.
    pub(super) fn next(&self) -> Option<Request<'_>> {
        loop {
            let mut waiting = libc::pollfd { fd: self.0.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: the pointer is to one valid entry.
            if unsafe { libc::poll(&mut waiting, 1, -1) } < 0 {
                continue;
            }
            if waiting.revents & libc::POLLIN == 0 {
                return None;
            }
            // SAFETY: the structure holds only integers, and the kernel wants it zeroed.
            let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: this request takes that structure. It fails if the caller has died meanwhile.
            if unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) }.is_ok() {
                return Some(Request { requests: self, notice });
            }
        }
    }

    /// # Safety
    /// `T` must be the structure that `request` takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<()> {
        // SAFETY: the caller's promise.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, ptr::from_mut(argument)) }).map(drop)
    }
}

impl Request<'_> {
    pub(super) fn call(&self) -> i64 {
        self.notice.data.nr.into()
    }

    /// An argument of C's type `int`.
    pub(super) fn argument(&self, index: usize) -> i32 {
        self.notice.data.args[index] as i32
    }

    /// Ends the call with a copy of `descriptor` as its result.
    pub(super) fn return_descriptor(&self, descriptor: BorrowedFd<'_>) -> io::Result<()> {
        self.add_descriptor(descriptor, libc::SECCOMP_ADDFD_FLAG_SEND, 0)
    }

    /// Puts a copy of `descriptor` in place of the caller's `number`, and ends the call with success.
    pub(super) fn replace_descriptor(&self, number: i32, descriptor: BorrowedFd<'_>) -> io::Result<()> {
        self.add_descriptor(descriptor, libc::SECCOMP_ADDFD_FLAG_SETFD, number)?;
        self.answer(0)
    }

    pub(super) fn fail(&self, error: &io::Error) {
        // If this fails too, the caller has died.
        self.answer(error.raw_os_error().unwrap_or(libc::EACCES)).ok();
    }

    fn answer(&self, errno: i32) -> io::Result<()> {
        let mut response = libc::seccomp_notif_resp { id: self.notice.id, val: 0, error: -errno, flags: 0 };
        // SAFETY: this request takes that structure.
        unsafe { self.requests.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) }
    }

    fn add_descriptor(
        &self,
        descriptor: BorrowedFd<'_>,
        flags: libc::c_ulong,
        number: i32,
    ) -> io::Result<()> {
        let mut addition = libc::seccomp_notif_addfd {
            id: self.notice.id,
            flags: flags as u32,
            srcfd: descriptor.as_raw_fd().cast_unsigned(),
            newfd: number.cast_unsigned(),
            newfd_flags: libc::O_CLOEXEC.cast_unsigned(),
        };
        // SAFETY: this request takes that structure.
        unsafe { self.requests.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition) }
    }
}

//! The rig's Python programs cannot leave this machine, whatever address they are given or choose.

use shopwright_aws_tests::{command, installed};

#[test]
fn each_python_environment_refuses_other_hosts() {
    for environment in ["ministack", "sam", "cli", "schemathesis"] {
        // Raises the event that Python raises before a socket call. No socket is opened.
        let allows = |event: &str| {
            let mut python = command(installed(environment, "python"), "http://127.0.0.1:9").into_std();
            let output = python.args(["-c", &format!("import sys; sys.audit({event})")]).output().unwrap();
            let refused = String::from_utf8_lossy(&output.stderr).contains("tests stay on loopback");
            assert_eq!(output.status.success(), !refused);
            !refused
        };
        assert!(allows("'socket.connect', None, ('127.0.0.1', 9)"), "{environment}");
        assert!(!allows("'socket.connect', None, ('elsewhere', 443)"), "{environment}");
        assert!(!allows("'socket.getaddrinfo', 'elsewhere', 443, 0, 0, 0"), "{environment}");
        assert!(!allows("'socket.bind', None, ('', 4566)"), "{environment}");
    }
}

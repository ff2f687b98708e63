//! Rules on code, SQL, secrets and content, with no I/O.

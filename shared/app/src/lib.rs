//! The driver, the jobs and the HTTP routes.

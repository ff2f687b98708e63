//! The gate against real sandboxes, real package managers and real builds.

mod sandbox;

use std::{env, path::PathBuf};

use shopwright_gate::Toolchain;

/// The cache that all tests share, so that programs and dependencies are installed once.
fn cache() -> PathBuf {
    env::var_os("SHOPWRIGHT_CACHE").map_or_else(|| env::temp_dir().join("shopwright-cache"), PathBuf::from)
}

fn toolchain() -> Toolchain {
    Toolchain::new(cache())
}

//! What the worker's and the builder's images hold, put in a folder by the scripts that the Dockerfile runs.

use std::{env, ffi::OsString, fs, path::PathBuf};

use tempfile::TempDir;

use crate::{
    binaries, command,
    process::{output_of, rig},
    repository,
};

const FUNCTIONS: [&str; 2] = ["worker", "builder"];
const NO_AWS: &str = "http://127.0.0.1:9";

pub struct Image(TempDir);

impl Default for Image {
    /// Beside conda's downloads, so that installing only links to them.
    fn default() -> Self {
        Self(TempDir::with_prefix_in("image-", rig()).unwrap())
    }
}

impl Image {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What the Dockerfile sets.
    pub(crate) fn variables(&self) -> [(&'static str, OsString); 3] {
        let (programs, rest) =
            (FUNCTIONS.map(|name| self.path(name).join("bin")), env::var_os("PATH").unwrap());
        [
            ("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(&rest))).unwrap()),
            ("SHOPWRIGHT_CACHE", self.path("tmp").into()),
            ("SHOPWRIGHT_SEED", self.path("seed").into()),
        ]
    }

    pub async fn build(&self) {
        let script = |name: &str| command(repository().join("infra/image").join(name), NO_AWS);
        for function in FUNCTIONS {
            let mut install = script("install.sh");
            install.arg(function).arg(self.path(function)).env("MAMBA_ROOT_PREFIX", rig().join("conda"));
            output_of(&mut install).await.unwrap_or_else(|complaint| panic!("{complaint}"));
        }
        fs::create_dir(self.path("seed")).unwrap();
        let mut seed = script("seed.sh");
        seed.arg(binaries().join("shopwright-builder")).envs(self.variables());
        output_of(&mut seed).await.unwrap_or_else(|complaint| panic!("{complaint}"));
    }

    /// The next builder to start finds its disk as a new execution environment does.
    pub fn wipe_disk(&self) {
        fs::remove_dir_all(self.path("tmp")).unwrap();
    }
}

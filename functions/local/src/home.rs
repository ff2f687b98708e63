//! The two folders of a local installation: the home, which is the user's data, and the cache.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::Write,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Error, Result};

use crate::variable;

pub(crate) struct Home(PathBuf);

/// How to reach the process that owns a home.
#[derive(Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) url: url::Url,
    pub(crate) key: String,
}

/// Proof that this process owns the home, until it is dropped or the process ends.
pub(crate) struct Ownership {
    _lock: File,
}

pub(crate) fn cache() -> Result<PathBuf> {
    folder("SHOPWRIGHT_CACHE", dirs::cache_dir())
}

fn folder(setting: &str, default: Option<PathBuf>) -> Result<PathBuf> {
    let hint = format!("Set {setting} to a folder that you can write to.");
    let chosen = variable(setting).map(PathBuf::from).or(default.map(|parent| parent.join("shopwright")));
    let chosen = chosen.ok_or_else(|| Error::invalid("no_folder", "There is no home folder.").hint(&hint))?;
    std::path::absolute(&chosen).map_err(|fault| unusable(&chosen, &fault).hint(hint))
}

fn unusable(folder: &Path, fault: &std::io::Error) -> Error {
    Error::invalid("no_folder", format_args!("{} cannot be used: {fault}", folder.display()))
}

impl Home {
    pub(crate) fn open() -> Result<Self> {
        let path = folder("SHOPWRIGHT_HOME", dirs::data_dir())?;
        DirBuilder::new().recursive(true).mode(0o700).create(&path).map_err(|fault| {
            unusable(&path, &fault).hint("Set SHOPWRIGHT_HOME to a folder that you can write to.")
        })?;
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    fn private_file(&self, name: &str) -> Result<File> {
        let path = self.0.join(name);
        let file = OpenOptions::new().create(true).write(true).truncate(true).mode(0o600).open(&path);
        file.context(format_args!("opening {}", path.display()))
    }

    /// Written beside its place and then moved there, so that nobody reads half of it.
    fn write_private(&self, name: &str, content: &[u8]) -> Result<()> {
        let partial = format!("{name}.partial");
        self.private_file(&partial)?.write_all(content).context(format_args!("writing {name}"))?;
        fs::rename(self.0.join(partial), self.0.join(name)).context(format_args!("saving {name}"))
    }

    /// `None` while another process owns the home.
    pub(crate) fn try_own(&self) -> Result<Option<Ownership>> {
        let lock = self.private_file("owner.lock")?;
        match lock.try_lock() {
            Ok(()) => {
                _ = fs::remove_file(self.0.join("server.json"));
                Ok(Some(Ownership { _lock: lock }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(fault)) => Err(fault).context("locking the home"),
        }
    }

    /// Commands hold this shared while they go through the owner; an owner that wants to leave takes it whole.
    pub(crate) fn visitors(&self) -> Result<File> {
        self.private_file("visitors.lock")
    }

    pub(crate) fn announce(&self, _: &Ownership, address: &Address) -> Result<()> {
        self.write_private("server.json", &serde_json::to_vec(address).context("encoding the address")?)
    }

    pub(crate) fn owner_address(&self) -> Option<Address> {
        serde_json::from_slice(&fs::read(self.0.join("server.json")).ok()?).ok()
    }

    pub(crate) fn key_file(&self) -> PathBuf {
        self.0.join("api-key")
    }

    /// The key from the environment, or else the home's own, which is made on first use.
    pub(crate) fn owner_key(&self, _: &Ownership) -> Result<SecretString> {
        let stored = || fs::read_to_string(self.key_file()).ok().filter(|key| !key.trim().is_empty());
        if let Some(key) = variable("SHOPWRIGHT_API_KEY").or_else(stored) {
            return Ok(key.trim().into());
        }
        let key = format!("sw_{}", uuid::Uuid::new_v4().simple());
        self.write_private("api-key", key.as_bytes())?;
        Ok(key.into())
    }
}

//! Programs from conda-forge, by way of micromamba.

use std::{
    env::consts::{ARCH, OS},
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};
use shopwright_protocol::{Context, Result};
use tokio::process::Command;

use super::{Program, Toolchain, install, not_installed, which};
use crate::files;

const MICROMAMBA_RELEASE: &str = "https://github.com/mamba-org/micromamba-releases/releases/latest/download";
const DOWNLOAD_TIME: Duration = Duration::from_secs(300);

impl Toolchain {
    pub(super) async fn conda_package(&self, name: &str, package: &str) -> Result<Program> {
        let root = self.once(name, async |folder| {
            let downloads = self.scratch()?;
            // micromamba refuses a folder that exists and is not yet an environment.
            files::remove(folder).context("making room for a program")?;
            let mut create = Command::new(self.micromamba().await?);
            create
                .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
                .arg("--prefix")
                .arg(folder)
                .arg(package)
                .env("MAMBA_ROOT_PREFIX", downloads.path());
            install(package, &mut create).await
        });
        root.await.map(Program::at)
    }

    async fn micromamba(&self) -> Result<PathBuf> {
        if let Some(installed) = which("micromamba") {
            return Ok(installed);
        }
        let platform = match (OS, ARCH) {
            ("linux", "x86_64") => "linux-64",
            ("linux", "aarch64") => "linux-aarch64",
            ("macos", "x86_64") => "osx-64",
            ("macos", "aarch64") => "osx-arm64",
            _ => return Err(not_installed("micromamba", &format!("there is none for {OS} on {ARCH}"))),
        };
        let folder = self.once("micromamba", async |folder| {
            eprintln!("Installing micromamba (first use only)…");
            download(&format!("{MICROMAMBA_RELEASE}/micromamba-{platform}"), &folder.join("micromamba")).await
        });
        Ok(folder.await?.join("micromamba"))
    }
}

/// Saves the program at `url`, if it matches the checksum that is published beside it.
async fn download(url: &str, to: &Path) -> Result<()> {
    let get = async |url: &str| {
        let client = reqwest::Client::builder().timeout(DOWNLOAD_TIME).build()?;
        client.get(url).send().await?.error_for_status()?.bytes().await
    };
    let checksum_url = format!("{url}.sha256");
    let (program, checksum) = tokio::try_join!(get(url), get(&checksum_url)).map_err(|cause| {
        not_installed("micromamba", &cause.to_string())
            .hint("Put micromamba on PATH, or install Node 26, PostgreSQL 17 and bubblewrap yourself.")
    })?;
    if !checksum.starts_with(hex::encode(Sha256::digest(&program)).as_bytes()) {
        return Err(not_installed("micromamba", "the download does not match its checksum"));
    }
    fs::write(to, program)
        .and_then(|()| fs::set_permissions(to, Permissions::from_mode(0o755)))
        .context("saving micromamba")
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
        net::TcpListener,
    };

    use super::*;

    /// Answers `/NAME` with the name, and every `.sha256` with the checksum of "good".
    async fn release_server() -> String {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let mut stream = BufReader::new(stream);
                let mut request = String::new();
                stream.read_line(&mut request).await.unwrap();
                let name = request.split([' ', '/']).nth(2).unwrap();
                let checksum = hex::encode(Sha256::digest("good"));
                let body = if name.ends_with(".sha256") { &checksum } else { name };
                stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{body}").as_bytes()).await.unwrap();
            }
        });
        url
    }

    #[tokio::test]
    async fn only_a_download_that_matches_its_checksum_is_kept() {
        let (url, folder) = (release_server().await, tempfile::tempdir().unwrap());
        let file = folder.path().join("micromamba");
        let refusal = download(&format!("{url}/cut"), &file).await.unwrap_err();
        assert!(refusal.message.contains("checksum") && !file.exists(), "{refusal}");
        download(&format!("{url}/good"), &file).await.unwrap();
        assert_eq!(fs::read_to_string(file).unwrap(), "good");
    }
}

//! Supabase's HTTP APIs, served by `@supabase/lite`.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{Context, Result};

use super::{postgres::Postgres, random_secret};
use crate::{Job, Network, Process, Sandbox, Toolchain, workspace::short_hash};

const SCRIPT: &str = "serve.ts";
const FILES: [(&str, &str); 3] = [
    (SCRIPT, include_str!("assets/serve.ts")),
    ("package.json", include_str!("assets/package.json")),
    ("package-lock.json", include_str!("assets/package-lock.json")),
];

/// What a site needs in order to use a backend through supabase-js.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Api {
    pub address: SocketAddr,
    pub publishable_key: String,
    pub secret_key: String,
    jwt_secret: String,
}

impl Api {
    pub(super) fn new(port: u16, publishable_key: String, secret_key: String) -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, port).into(),
            publishable_key,
            secret_key,
            jwt_secret: random_secret(),
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn variables(&self) -> Vec<(String, String)> {
        vec![
            ("NEXT_PUBLIC_SUPABASE_URL".into(), self.url()),
            ("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY".into(), self.publishable_key.clone()),
            ("SUPABASE_SECRET_KEY".into(), self.secret_key.clone()),
        ]
    }

    /// Serves `postgres` at this address, and keeps uploaded files in `objects`.
    pub(super) async fn serve(
        &self,
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        postgres: &Postgres,
        objects: &Path,
    ) -> Result<Process> {
        if !objects.exists() {
            fs::create_dir(objects).context("making a folder for uploads")?;
            sandbox.hand_over(objects)?;
        }
        let settings = json!({
            "port": self.address.port(),
            "databaseUrl": postgres.api_url(),
            "objects": objects,
            "publishableKey": self.publishable_key,
            "secretKey": self.secret_key,
            "jwtSecret": self.jwt_secret,
        });
        let job = script(toolchain).await?.env("SETTINGS", settings.to_string());
        let server = sandbox.spawn(job.write(objects).network(Network::Host))?;
        server.wait_for("Listening.").await?;
        Ok(server)
    }
}

pub(super) async fn script(toolchain: &Toolchain) -> Result<Job> {
    let (node, folder) = (toolchain.node().await?, install(toolchain).await?);
    let job = Job::new(node.path("node")).uses(&node).read(&folder).env("DO_NOT_TRACK", "1");
    Ok(job.arg(folder.join(SCRIPT)))
}

async fn install(toolchain: &Toolchain) -> Result<PathBuf> {
    let name = format!("supabase-lite-{}", short_hash(&FILES.map(|(_, content)| content).concat()));
    toolchain.npm_project("@supabase/lite", &name, &FILES).await
}

pub(super) const LOCKFILE: &str = FILES[2].1;

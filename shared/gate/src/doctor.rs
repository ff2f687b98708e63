//! Whether this machine can run the gate.

use std::path::PathBuf;

use serde::Serialize;
use shopwright_protocol::{Error, Result};

use crate::{Job, Program, Sandbox, Toolchain, dependencies};

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub name: &'static str,
    pub ok: bool,
    /// What was found, or what is wrong and how to mend it.
    pub detail: String,
}

impl Diagnosis {
    fn of(name: &'static str, found: Result<String>) -> Self {
        Self { name, ok: found.is_ok(), detail: found.unwrap_or_else(|error| error.to_string()) }
    }
}

/// Installs what is missing, and runs each program in the sandbox.
pub async fn diagnose(cache: PathBuf) -> Vec<Diagnosis> {
    let toolchain = Toolchain::new(cache);
    let sandbox = match Sandbox::detect(&toolchain).await {
        Ok(sandbox) => sandbox,
        Err(error) => return vec![Diagnosis::of("sandbox", Err(error))],
    };
    let run = async |job: Job| {
        let outcome = sandbox.run(job).await?;
        let said = outcome.output.trim().to_owned();
        if outcome.succeeded() { Ok(said) } else { Err(Error::unavailable("toolchain", said)) }
    };
    let version = async |program: Result<Program>, name: &str| {
        let program = program?;
        let version = run(Job::new(program.path(name)).arg("--version").uses(&program)).await?;
        Ok(format!("{version} in {}", program.root.display()))
    };
    let registry = async {
        let ask =
            Job::shell("npm view next version --fetch-retries=0 --fetch-timeout=20000 --loglevel=error");
        run(dependencies::online(ask.uses(&toolchain.node().await?), &toolchain).await?).await?;
        Ok("reachable".into())
    };
    vec![
        Diagnosis::of("sandbox", Ok(sandbox.name().into())),
        Diagnosis::of("node", version(toolchain.node().await, "node").await),
        Diagnosis::of("postgresql", version(toolchain.postgres().await, "postgres").await),
        Diagnosis::of("registry", registry.await),
    ]
}

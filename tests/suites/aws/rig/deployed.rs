//! A stack that `infra/deploy` made from the real template and binaries, and the services around it.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;
use shopwright_standins::{GitServer, Owner, git};
use shopwright_tests::{Api, ScriptedModel};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{Image, Ministack, binaries, command, installed, process::output_of, repository};

pub struct Deployed {
    pub aws: Ministack,
    pub model: ScriptedModel,
    pub git: GitServer,
    pub image: Image,
    folder: TempDir,
}

pub struct Project {
    pub id: String,
    pub repository: PathBuf,
}

/// One of the stack's three functions.
pub struct Function {
    pub binary: PathBuf,
    pub role: String,
    pub variables: HashMap<String, String>,
}

impl Deployed {
    /// Nothing is deployed yet, and the images are still to be [built](Image::build).
    pub async fn prepare() -> Self {
        let (folder, image) = (TempDir::new().unwrap(), Image::default());
        for function in ["shopwright-chat", "shopwright-worker", "shopwright-builder"] {
            // Symbols are half of a debug binary, which is about to be zipped, sent and unzipped.
            let mut strip = Command::new("strip");
            output_of(strip.arg("-o").arg(folder.path().join(function)).arg(binaries().join(function)))
                .await
                .unwrap();
        }
        let (aws, model, git) = tokio::join!(
            Ministack::with_variables(image.variables()),
            ScriptedModel::start(),
            GitServer::start(folder.path(), None),
        );
        Self { aws, model, git, image, folder }
    }

    /// The settings that lead to the scripted model and the git server, as a file's lines.
    pub fn usual_settings(&self) -> String {
        let git = self.git.url("");
        let trusted = ("SHOPWRIGHT_TRUSTED_HOSTS".into(), git.replace("http://", "").replace('/', ""));
        let settings = self.model.variables().into_iter().chain([trusted]);
        settings.map(|(name, value)| format!("{name}={value}\n")).collect()
    }

    /// What the command printed, by name, or else its complaint.
    pub async fn deploy(&self, settings: &str) -> Result<HashMap<String, String>, String> {
        let file = self.folder.path().join("settings.env");
        fs::write(&file, settings).unwrap();
        let tools = [installed("cli", ""), installed("sam", "")].map(|bin| bin.display().to_string());
        let mut deploy = command(repository().join("infra/deploy"), &self.aws.url);
        deploy.env("PATH", format!("{}:{}", tools.join(":"), std::env::var("PATH").unwrap()));
        deploy.env("SAM_CLI_POLL_DELAY", "0.2");
        deploy.arg("--zip").arg("--binaries").arg(self.folder.path()).arg("--settings").arg(file);
        let printed = output_of(&mut deploy).await?;
        self.make_concurrency_a_number().await;
        let pairs = printed.lines().map(|line| line.split_once('=').expect("only NAME=value is printed"));
        Ok(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    /// CloudFormation does this with a parameter. ministack keeps its text, and then cannot poll the queue.
    async fn make_concurrency_a_number(&self) {
        let triggers = self.aws.call("lambda", "list-event-source-mappings", json!({})).await;
        for trigger in triggers["EventSourceMappings"].as_array().unwrap() {
            // The CLI has parsed it already.
            if trigger["ScalingConfig"].is_object() {
                let update = json!({"UUID": trigger["UUID"], "ScalingConfig": trigger["ScalingConfig"]});
                self.aws.call("lambda", "update-event-source-mapping", update).await;
            }
        }
    }

    /// A function URL's host has no address here, so ministack also serves it under a path.
    pub fn client(&self, function_url: &str, key: &str) -> Api {
        let id = function_url.split(['/', '.']).nth(2).unwrap();
        Api::new(&format!("{}/_aws/lambda-url/{id}", self.aws.url), key)
    }

    pub async fn project(&self, owner: &Api, name: &str, files: &[(&str, &str)]) -> Project {
        let repository = self.folder.path().join(format!("{name}.git"));
        git(self.folder.path(), &["init", "--bare", "--initial-branch=main", &format!("{name}.git")]);
        Owner::clone_of(&repository).push(files);
        let new =
            json!({"name": name, "repo": self.git.url(&format!("{name}.git")), "token": GitServer::TOKEN});
        Project { id: owner.post("/v1/projects", new).await["id"].as_str().unwrap().to_owned(), repository }
    }

    /// A project that holds the scaffold.
    pub async fn shop(&self, owner: &Api, name: &str) -> Project {
        let scaffold = shopwright_storefront::scaffold();
        let files: Vec<_> = scaffold.iter().filter_map(|(path, file)| Some((path, file.text()?))).collect();
        self.project(owner, name, &files).await
    }

    /// Chat, the worker and the builder, as the template made them.
    pub async fn functions(&self) -> [Function; 3] {
        let listed = self.aws.call("lambda", "list-functions", json!({})).await;
        ["Chat", "Worker", "Builder"].map(|name| {
            let mut all = listed["Functions"].as_array().unwrap().iter();
            let found =
                all.find(|function| function["FunctionName"].as_str().unwrap().contains(name)).unwrap();
            Function {
                binary: binaries().join(format!("shopwright-{}", name.to_lowercase())),
                role: found["Role"].as_str().unwrap().rsplit('/').next().unwrap().to_owned(),
                variables: serde_json::from_value(found["Environment"]["Variables"].clone())
                    .unwrap_or_default(),
            }
        })
    }

    /// Runs `program` with the variables that the template gives to this function.
    pub(crate) fn as_function(&self, program: impl AsRef<Path>, function: &Function) -> Command {
        let mut command = command(program, self.aws.wiretap.url());
        command.envs(&function.variables).envs(self.image.variables());
        command
    }
}

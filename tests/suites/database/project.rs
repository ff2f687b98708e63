//! A project on the scaffold, and its database.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Migration, Receipt, Status};
use shopwright_standins::{Owner, git};
use shopwright_tests::{Form, Rig, RigOptions, Sql, Supabase, Turn};

pub(crate) const NAME: &str = "kiln";
pub(crate) const CONNECTION: &str = "/v1/projects/kiln/database";

pub(crate) struct Project {
    pub(crate) rig: Rig,
    pub(crate) repository: PathBuf,
}

pub(crate) fn new_table(name: &str) -> Value {
    let sql = format!(
        "create table public.{name} (id bigint generated always as identity primary key, body text not null);
         alter table public.{name} enable row level security;
         create policy \"Anyone reads\" on public.{name} for select to anon, authenticated using (true);
         grant select on public.{name} to anon, authenticated;
         insert into public.{name} (body) values ('first');"
    );
    json!({"name": format!("add {name}"), "sql": sql})
}

pub(crate) fn push_scaffold(repository: &Path) {
    let scaffold = shopwright_storefront::scaffold();
    let files: Vec<_> = scaffold.iter().filter_map(|(path, file)| Some((path, file.text()?))).collect();
    Owner::clone_of(repository).push(&files);
}

impl Project {
    pub(crate) async fn embedded(options: RigOptions) -> Self {
        let rig = Rig::with(options).await;
        let repository = rig.project(NAME, &[]).await;
        push_scaffold(&repository);
        Self { rig, repository }
    }

    pub(crate) async fn connected(form: Form) -> (Self, Supabase) {
        let options =
            RigOptions { variables: vec![("SHOPWRIGHT_LEASE_SECONDS", "3".into())], ..RigOptions::default() };
        let (project, supabase) = tokio::join!(Self::embedded(options), Supabase::start());
        project.connect(&supabase, form).await;
        (project, supabase)
    }

    pub(crate) async fn connect(&self, supabase: &Supabase, form: Form) -> Value {
        let (status, connected) =
            self.rig.send(Method::PUT, CONNECTION, supabase.connection(form).await).await;
        assert_eq!(status, 200, "{connected}");
        connected
    }

    /// The embedded database, with the scaffold's tables in it.
    pub(crate) async fn database(&self) -> Sql {
        assert_eq!(self.call("read_supabase_schema", json!({})).await.status, Status::Answered);
        self.rig.database(NAME).await
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Receipt {
        self.rig.tool(NAME, tool, arguments).await.receipt
    }

    pub(crate) async fn ship(&self, tool: &str, arguments: Value) -> Receipt {
        let receipt = self.call(tool, arguments).await;
        assert_eq!(receipt.status, Status::Committed, "{receipt:#?}");
        receipt
    }

    pub(crate) async fn say(&self, text: &str, turns: impl IntoIterator<Item = Turn>) -> Receipt {
        self.rig.model.on(text, turns.into_iter().chain([Turn::say("Done.")]));
        self.rig.chat(NAME, text).await.receipt
    }

    /// The head's migrations, by their files' names.
    pub(crate) fn migrations(&self) -> Vec<String> {
        let folder = format!("HEAD:{}", Migration::FOLDER);
        git(&self.repository, &["ls-tree", "--name-only", &folder]).lines().map(String::from).collect()
    }

    pub(crate) fn hook(&self, name: &str, script: &str) {
        let path = self.repository.join("hooks").join(name);
        fs::create_dir_all(self.repository.join("hooks")).unwrap();
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

/// The database's migrations, named as their files are.
pub(crate) async fn history(sql: &Sql) -> Vec<String> {
    sql.rows("select version || '_' || name || '.sql' from supabase_migrations.schema_migrations order by 1")
        .await
}

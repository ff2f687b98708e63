//! The manual's references are held against the code. `UPDATE_DOCS=1` writes the generated ones again.

use std::{collections::BTreeSet, fmt::Write, fs, path::Path};

use serde_json::Value;
use shopwright_protocol::Mode;
use shopwright_standins::git;
use shopwright_tests::Rig;
use shopwright_tools::Access;

const MARK: &str = "<!-- The rest is generated. -->\n";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn assert_ends_with(page: &str, generated: &str) {
    let path = root().join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap();
    let fresh = format!("{}{MARK}\n{generated}", text.split_once(MARK).unwrap().0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, fresh).unwrap();
    }
    assert!(text == fresh, "docs/{page} is stale: run this test with UPDATE_DOCS=1");
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "&lt;").replace('\n', " ")
}

#[test]
fn the_tools_are_listed() {
    let mut table = "| Tool | Modes | Arguments | What the model is told |\n|---|---|---|---|\n".to_owned();
    for tool in shopwright_tools::allowed(Mode::Build) {
        let schema = &*tool.spec().parameters;
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        let names = schema["properties"].as_object().unwrap().keys();
        let names: Vec<_> =
            names.map(|name| format!("`{name}{}`", if is_required(name) { "" } else { "?" })).collect();
        let modes = match tool.access {
            Access::Read => "all",
            Access::Plan => "all but ask",
            Access::Write => "build, agent",
        };
        writeln!(
            table,
            "| `{}` | {modes} | {} | {} |",
            tool.name,
            names.join(" "),
            cell(&tool.spec().description)
        )
        .unwrap();
    }
    assert_ends_with("tools.md", &table);
}

#[tokio::test]
async fn the_routes_are_listed() {
    let mut table = "| Route | Does |\n|---|---|\n".to_owned();
    for (path, methods) in Rig::start().await.get("/openapi.json").await["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let summary = operation.get("summary").and_then(Value::as_str).expect(path);
            writeln!(table, "| `{} {path}` | {} |", method.to_uppercase(), cell(summary)).unwrap();
        }
    }
    assert_ends_with("api.md", &table);
}

#[test]
fn every_setting_is_explained_and_none_is_made_up() {
    let names = |pattern: &str, places: &[&str]| -> BTreeSet<String> {
        let found = git(
            root(),
            &[&["grep", "--no-index", "--exclude-standard", "-ohE", pattern, "--"], places].concat(),
        );
        found.lines().map(|name| name.trim_matches(['"', '`']).to_owned()).collect()
    };
    let read = names(r#""SHOPWRIGHT_[A-Z_]+""#, &["functions/*/src/*", "shared/*/src/*"]);
    assert_eq!(read, names("`SHOPWRIGHT_[A-Z_]+`", &["docs/settings.md", "docs/models.md"]));
}

#[test]
fn the_prompt_and_the_tools_of_build_mode_fit_in_24_000_characters() {
    use shopwright_engine::prompt;

    let tools = shopwright_tools::specs(Mode::Build);
    let system = prompt::system(Mode::Build, &tools, &Default::default(), &Default::default());
    let characters = system.chars().count() + serde_json::to_string(&tools).unwrap().chars().count();
    assert!(tools.len() == 29 && characters <= 24_000, "{} tools, {characters} characters", tools.len());
}

//! A generated shop, really built: in the sandbox, and by Netlify's own CLI.

use std::{collections::BTreeSet, io::Cursor, path::PathBuf};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_gate::{Job, Network, Sandbox, Toolchain};
use shopwright_protocol::{DeployStatus, Fault, SiteFinding, Status};
use shopwright_standins::{Owner, netlify::Netlify};
use shopwright_tests::{Api, Form, Rig, RigOptions, Supabase, Turn, cache};

use crate::{Hosted, SHOP, UNHURRIED, status};

const SAMPLE: &str = "Morning mug";
const THROWS: &str = "throw new Error(\"Planted\");";

async fn generated_shop(real_gate: bool, settings: &[(&'static str, &str)]) -> (Rig, PathBuf) {
    let variables =
        UNHURRIED.iter().chain(settings).map(|(name, value)| (*name, (*value).to_owned())).collect();
    let rig = Rig::with(RigOptions { variables, real_gate, ..RigOptions::default() }).await;
    let repository = rig.project("shop", &[]).await;
    let spec: Value = serde_json::from_str(include_str!("../../../examples/shop.json")).unwrap();
    let receipt = rig.tool("shop", "generate_store_with_seo", json!({"spec": spec})).await.receipt;
    assert_eq!(receipt.status, Status::Committed, "{}", receipt.text);
    (rig, repository)
}

/// The commit that the site names, and its catalog's page.
async fn visit(site: &Api) -> (String, String) {
    let response = site.request(Method::GET, "/shop").send().await.unwrap().error_for_status().unwrap();
    (response.headers()["x-shop-commit"].to_str().unwrap().into(), response.text().await.unwrap())
}

#[tokio::test]
async fn this_machine_previews_each_commit_and_keeps_the_healthy_deploy_running() {
    let (mut rig, repository) = generated_shop(false, &[]).await;
    let roll_out = async |arguments| rig.tool("shop", "deploy_site", arguments).await.receipt;
    let preview = roll_out(json!({"preview": true})).await;
    assert_eq!(status(&preview), DeployStatus::Preview, "{}", preview.text);
    let preview = Api::new(&preview.deploy.unwrap().url.unwrap(), "");
    let (commit, catalog) = visit(&preview).await;
    assert!(commit == Rig::commits(&repository)[0] && catalog.contains(SAMPLE));
    assert_eq!(rig.get(&format!("{SHOP}/site")).await["live"], Value::Null);

    let second =
        rig.tool("shop", "create_or_update_file", json!({"path": "notes.md", "content": "Hello"})).await;
    let second = second.receipt.commit.unwrap();
    assert_eq!(visit(&preview).await.0, second);

    let live = roll_out(json!({})).await;
    assert_eq!(status(&live), DeployStatus::Live, "{}", live.text);
    let live = Api::new(&live.deploy.unwrap().url.unwrap(), "");
    assert!(!visit(&live).await.1.contains(SAMPLE));

    let column =
        ("supabase/migrations/20990101000000_subtitle.sql", "alter table products add subtitle text;");
    let second = Owner::clone_of(&repository).push(&[column]);
    assert_eq!(status(&roll_out(json!({})).await), DeployStatus::Live);
    let schema = rig.tool("shop", "read_supabase_schema", json!({})).await.receipt.text;
    assert!(schema.contains("subtitle"), "the owner's own migration was not applied: {schema}");

    let broken = format!("export default function Page(): never {{ {THROWS} }}\n");
    Owner::clone_of(&repository).push(&[("app/(site)/cart/page.tsx", &broken)]);
    let rolled_back = roll_out(json!({})).await;
    assert_eq!(status(&rolled_back), DeployStatus::RolledBack, "{}", rolled_back.text);
    assert_eq!(visit(&live).await.0, second);

    rig.restart(|storage| storage).await;
    rig.process.app.open_sites().await.unwrap();
    assert_eq!(visit(&Api::new(&live.url, "")).await.0, second);
    rig.process.app.halt().await;
}

fn page(path: &str, body: &str) -> String {
    format!(
        "import {{ pageMetadata }} from \"@/lib/seo\";\n\n\
         export const metadata = pageMetadata({{ title: \"Planted\", path: \"{path}\" }});\n\n\
         export default function Page(): React.ReactNode {{\n  {body}\n}}\n"
    )
}

#[tokio::test]
async fn a_clean_shop_has_no_finding_and_every_planted_fault_is_reported() {
    use Fault::*;

    let (rig, repository) = generated_shop(true, &[]).await;
    let clean = rig.tool("shop", "maintenance_scan", json!({})).await.receipt;
    let report = clean.scan.unwrap_or_else(|| panic!("{}", clean.text));
    assert!(report.pages >= 10, "{report:?}");
    assert_eq!((clean.status, report.fixed, report.remaining), (Status::Answered, vec![], vec![]));

    let owner = Owner::clone_of(&repository);
    owner.git(&["rm", "--quiet", "app/sitemap.ts", "app/robots.ts"]);
    owner.write("public/huge.png", vec![0; 2 << 20]);
    let layout = Rig::file(&repository, "app/layout.tsx").replace(" lang={site.locale}", "");
    let sloppy = r#"return <><a href="/shpo">Shop</a><img src="/gone.png" alt="Gone" /><img src="/huge.png" />
        <script type="application/ld+json">not json</script></>;"#;
    owner.push(&[
        ("app/layout.tsx", &layout),
        ("app/(site)/bare/page.tsx", "export default function Page() {\n  return <h1>Bare</h1>;\n}\n"),
        ("app/(site)/sloppy/page.tsx", &page("/sloppy", sloppy)),
        ("app/(site)/broken/page.tsx", &page("/broken", THROWS)),
    ]);
    let commits = Rig::commits(&repository).len();
    // The page that throws keeps the mechanical fixes from passing the gate, so a repair round opens.
    let broken = "app/(site)/broken/page.tsx";
    let repair =
        [Turn::read(broken), Turn::edit(broken, THROWS, "return <h1>Mended</h1>;"), Turn::say("Mended.")];
    let asking = [Turn::call("maintenance_scan", json!({})), Turn::say("Scanning.")];
    rig.model.on("Check my site", asking.into_iter().chain(repair).chain([Turn::say("The rest is yours.")]));
    let receipt = rig.chat("shop", "Check my site").await.receipt;

    let report = receipt.scan.unwrap_or_else(|| panic!("{}", receipt.text));
    let kinds =
        |findings: &[SiteFinding]| findings.iter().map(|finding| finding.fault).collect::<BTreeSet<_>>();
    let mended = [RenderError, BrokenLink, NoCanonical, NoOpenGraph, NoLanguage, NoSitemap, NoRobots];
    assert_eq!(kinds(&report.fixed), mended.into(), "{}", receipt.text);
    assert_eq!(
        kinds(&report.remaining),
        [BrokenImage, BadStructuredData, NoHeading, NoAltText, HeavyImage].into()
    );
    assert!(report.remaining.iter().all(|finding| finding.page == "/sloppy"));
    assert_eq!(Rig::commits(&repository).len(), commits + 1);
    assert!(Rig::file(&repository, "app/(site)/sloppy/page.tsx").contains(r#"href="/shop""#));
    rig.process.app.halt().await;
}

#[tokio::test]
async fn a_shop_launches_past_its_checklist_and_netlifys_cli_builds_the_zip() {
    let (netlify, supabase) = tokio::join!(Netlify::start(), Supabase::start());
    let (rig, repository) = generated_shop(false, &[("SHOPWRIGHT_NETLIFY_API", &netlify.api_url())]).await;
    let hosted = Hosted { rig, netlify, repository };
    hosted.put("netlify", json!({"token": Netlify::TOKEN})).await;
    hosted.put("database", supabase.connection(Form::Management).await).await;
    let open_steps = async || {
        let steps = hosted.get(&format!("{SHOP}/checklist")).await;
        let open = steps.as_array().unwrap().iter().filter(|step| step["done"] == false);
        open.map(|step| step["item"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(open_steps().await, "payment shipping tax samples legal email admin");
    let refused = hosted.deploy().await;
    assert_eq!((refused.error.unwrap().code.as_str(), hosted.builds()), ("launch_checklist", 0));

    for (name, value) in [("SMTP_URL", "smtp://127.0.0.1:9"), ("MAIL_FROM", "shop@shop.example")] {
        hosted.put(&format!("secrets/{name}"), json!({"value": value})).await;
    }
    let settings = "pay_on_delivery = true, tax_mode = 'exempt', legal_name = 'A', address = 'B', email = 'c@shop.example'";
    supabase
        .sql
        .last_result(&format!("update settings set {settings}; update products set is_sample = false"))
        .await
        .unwrap();
    assert_eq!(open_steps().await, "shipping admin");
    let launched = hosted.tool("shop", "deploy_site", json!({"anyway": true})).await.receipt;
    assert_eq!(status(&launched), DeployStatus::Live, "{}", launched.text);
    let (url, auth) = (hosted.netlify.site_url(), supabase.behaviour.lock().auth.clone());
    assert_eq!(auth, json!({"site_url": url, "uri_allow_list": format!("myapp://back,{url}/**")}));
    assert_eq!(
        status(&hosted.deploy().await),
        DeployStatus::Live,
        "only the first deploy waits for the checklist"
    );
    let rename = json!({"name": "rename", "sql": "alter table posts rename column excerpt to teaser"});
    let held = hosted.tool("shop", "run_migration", rename).await.receipt;
    assert_eq!(held.status, Status::NeedsInput, "the live code still reads that column: {}", held.text);
    hosted.process.app.halt().await;

    let deploy = hosted.netlify.account().deploys[0].clone();
    let folder = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(Cursor::new(deploy.zip)).unwrap().extract(folder.path()).unwrap();
    let toolchain = Toolchain::new(cache());
    let (node, sandbox) = tokio::try_join!(toolchain.node(), Sandbox::detect(&toolchain)).unwrap();
    let installing = tokio::process::Command::new(node.bin.join("npm"))
        .args(["ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(&folder)
        .output();
    let installed = installing.await.unwrap();
    assert!(installed.status.success(), "{}", String::from_utf8_lossy(&installed.stderr));
    sandbox.hand_over(folder.path()).unwrap();
    let build = Job::new("node")
        .arg(Netlify::packages().join("netlify-cli/bin/run.js"))
        .args(["build", "--offline"])
        .envs(deploy.variables)
        .envs([("CI", "true"), ("DO_NOT_TRACK", "1"), ("NEXT_TELEMETRY_DISABLED", "1")])
        .env("HOME", folder.path().join(".home"))
        .uses(&node)
        .read(Netlify::packages())
        .write(&folder)
        .dir(folder.path())
        .network(Network::Closed);
    let built = sandbox.run(build).await.unwrap();
    assert!(built.succeeded(), "{}", built.output);
    for function in ["___netlify-server-handler", "housekeeping"] {
        assert!(
            folder.path().join(format!(".netlify/functions/{function}.zip")).exists(),
            "{}",
            built.output
        );
    }
}

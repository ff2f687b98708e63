//! The generated shop, on PostgreSQL.

use std::io::Cursor;

use axum::{Json, Router, routing::post};
use shopwright_gate::{Sandbox, Toolchain, backend::Throwaway};
use shopwright_standins::{Server, netlify::Netlify};
use shopwright_tests::{Cli, Supabase, cache};

use crate::{node, node_tests, run};

/// One build of the scaffold, and one database, serve them all.
#[tokio::test]
async fn buyers_visitors_and_admins_use_the_shop() {
    let toolchain = Toolchain::new(cache());
    let sandbox = Sandbox::detect(&toolchain).await.unwrap();
    let database = Throwaway::start(&toolchain, &sandbox, &shopwright_storefront::scaffold()).await.unwrap();
    let mut variables = database.api().variables();
    variables.push(("DATABASE_URL".into(), database.postgres_url()));

    let build = ["node_modules/next/dist/bin/next", "build"];
    run(node("shared/storefront/scaffold", &build).await.envs(variables.clone())).await;
    node_tests("shop/*.test.ts", &Cli::new(variables)).await;
}

#[tokio::test]
async fn a_seller_goes_from_a_sheet_to_a_refund_and_a_restore() {
    let (netlify, supabase) = tokio::join!(Netlify::start(), Supabase::start());
    let (netlify_api, api) = (netlify.api_url(), supabase.api().await);
    let netlify = std::sync::Arc::new(netlify);
    let unpack = async move |folder: String| {
        let deploy = netlify.account().deploys.last().unwrap().clone();
        zip::ZipArchive::new(Cursor::new(deploy.zip)).unwrap().extract(folder).unwrap();
        Json(deploy.variables)
    };
    let unpacker = Server::start(Router::new().route("/", post(unpack))).await;

    let variables = [
        ("UNPACK_DEPLOY", unpacker.url.as_str()),
        ("SHOPWRIGHT_NETLIFY_API", &netlify_api),
        ("SHOPWRIGHT_DEPLOY_POLL_SECONDS", "0"),
        ("SHOPWRIGHT_HEALTH_SECONDS", "600"),
        ("NETLIFY_AUTH_TOKEN", Netlify::TOKEN),
        ("DATABASE_URL", &supabase.sql.url),
        ("SUPABASE_DB_URL", &supabase.sql.url),
        ("SUPABASE_PUBLISHABLE_KEY", &api.publishable_key),
    ];
    let variables = variables.map(|(name, value)| (name.into(), value.into()));
    node_tests("shop/opening.ts", &Cli::new([api.variables(), variables.into()].concat())).await;
}

//! What a shop on our scaffold needs before it meets real customers.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result, Tree};
use shopwright_services::stripe::StripeMode;
use shopwright_storefront::{SiteType, profile};
use utoipa::ToSchema;

use super::{edition::Edition, payments, secrets};
use crate::{App, database::ProjectDatabase};

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum LaunchItem {
    Payment,
    Shipping,
    Tax,
    Legal,
    Email,
    Admin,
    Samples,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct LaunchStep {
    item: LaunchItem,
    done: bool,
    advice: &'static str,
}

#[derive(Deserialize)]
struct Facts {
    pay_on_delivery: bool,
    has_tax_rule: bool,
    legal_name: String,
    address: String,
    email: String,
    has_shipping: bool,
    has_admin: bool,
    has_own_products: bool,
    has_own_services: bool,
}

impl LaunchItem {
    fn advice(self) -> &'static str {
        match self {
            Self::Payment => {
                "Connect Stripe with a live key, or allow payment on delivery in /admin/settings."
            }
            Self::Shipping => "Add a shipping rate or pickup in /admin/shipping.",
            Self::Tax => "Say in /admin/settings whether prices include tax, or that you are exempt.",
            Self::Legal => "Give the seller's legal name, address and email in /admin/settings.",
            Self::Email => "Set the secrets SMTP_URL and MAIL_FROM, or no email is sent.",
            Self::Admin => {
                "Make the first admin, with a link from Deploys in the studio or `shopwright admin link`."
            }
            Self::Samples => "Add or import what you sell: a live site hides the samples.",
        }
    }
}

/// Empty for a project that is not on our scaffold.
pub(crate) async fn steps(app: &App, project: &str, head: &Tree) -> Result<Vec<LaunchStep>> {
    use LaunchItem::{Admin, Email, Legal, Payment, Samples, Shipping, Tax};

    let Some(site) = profile(head).filter(|_| head.is_on_scaffold()) else {
        return Ok(Vec::new());
    };
    let database = ProjectDatabase::of(app, project).await?.sql(head).await?;
    let Some(facts) = database.query::<Facts>(include_str!("checklist.sql")).await?.pop() else {
        return Ok(Vec::new());
    };
    let secrets = secrets::list(app, project).await?;
    let has_secret = |name: &str| secrets.iter().any(|secret| secret.name == name);
    // What is left empty in the settings falls back on the site's own file.
    let is_given = |(name, setting): (&str, &String)| {
        !setting.is_empty() || site.business.get(name).is_some_and(|it| !it.is_empty())
    };

    let mut steps = match site.site_type {
        SiteType::Shop => vec![
            (Payment, facts.pay_on_delivery || payments::mode(&secrets) == Some(StripeMode::Live)),
            (Shipping, facts.has_shipping),
            (Tax, facts.has_tax_rule),
            (Samples, facts.has_own_products),
        ],
        SiteType::Booking => vec![(Samples, facts.has_own_services)],
        SiteType::Portfolio | SiteType::Blog => Vec::new(),
    };
    steps.extend([
        (
            Legal,
            [("legalName", &facts.legal_name), ("address", &facts.address), ("email", &facts.email)]
                .into_iter()
                .all(is_given),
        ),
        (Email, has_secret("SMTP_URL") && has_secret("MAIL_FROM")),
        (Admin, facts.has_admin),
    ]);
    Ok(steps.into_iter().map(|(item, done)| LaunchStep { item, done, advice: item.advice() }).collect())
}

pub(super) async fn ensure_done(edition: &Edition<'_>) -> Result<()> {
    // Moving out comes first, and the deploy itself says so.
    if edition.lacks_a_supabase().await? {
        return Ok(());
    }
    let steps = steps(edition.app, &edition.project.id, &edition.tree).await?;
    let open: String =
        steps.iter().filter(|step| !step.done).map(|step| format!("- {}\n", step.advice)).collect();
    if open.is_empty() {
        return Ok(());
    }
    Err(Error::conflict(
        "launch_checklist",
        format_args!("Nothing was deployed. Before the site opens:\n\n{open}"),
    )
    .hint("Do those and deploy again, or open without them: `shopwright deploy --anyway`."))
}

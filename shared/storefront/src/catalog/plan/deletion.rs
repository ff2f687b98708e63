//! Deleting, which always waits for the owner. Orders and bookings keep their own copies of what was sold.

use serde_json::json;
use shopwright_protocol::Result;

use super::{Plan, Risk, products::naming, required, table};
use crate::catalog::action::{Deletable, Delete};

pub(super) fn plan(Delete { what, name, variant }: Delete) -> Result<Plan> {
    let held = |plan| Ok(Plan { risk: Risk::NeedsApproval, ..plan });
    let name = required("name", name.unwrap_or_default());
    let table = match what {
        Deletable::Samples => {
            let statements = include_str!("../sql/delete_samples.sql");
            return held(Plan::new("Delete the samples".into(), statements, json!({})));
        }
        Deletable::Product | Deletable::Variant => {
            let name = name?;
            let is_variant = what == Deletable::Variant || variant.is_some();
            let noun = if is_variant { "a variant of" } else { "product" };
            let input =
                naming(&name, json!({ "variant": variant, "needs_variant": is_variant.then_some(true) }));
            let statements = include_str!("../sql/delete_product.sql");
            return held(Plan::new(format!("Delete {noun} {name:?}"), statements, input));
        }
        Deletable::Category => table::CATEGORIES,
        Deletable::Coupon => table::COUPONS,
        Deletable::Shipping => table::SHIPPING,
        Deletable::Post => table::POSTS,
        Deletable::Service => table::SERVICES,
    };
    let name = name?;
    let statements = table.fill(include_str!("../sql/delete.sql"));
    let input = json!({ "name": name });
    held(Plan::new(format!("Delete {} {name:?}", table.noun), &statements, input))
}

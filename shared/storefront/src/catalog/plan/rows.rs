//! Actions on everything but products. Each sets the fields that it is given, and leaves the others.

use jiff::civil::{Date, Time};
use serde_json::json;
use shopwright_protocol::Result;

use super::{
    Plan, bad_action, fields_set, image_address, minor, required,
    table::{CATEGORIES, COUPONS, POLICIES, POSTS, SERVICES, SHIPPING, given_columns},
};
use crate::catalog::{
    Currency, Shop,
    action::{
        SaveCategory, SaveCoupon, SavePolicy, SavePost, SaveService, SaveShipping, SetHours, UpdateSettings,
    },
};

pub(super) fn category(action: SaveCategory) -> Result<Plan> {
    let lacks = action.new_name.is_some().then_some("no `new_name`");
    let name = action.new_name.map(|name| required("new_name", name)).transpose()?;
    let row = json!({ "name": name, "description": action.description, "position": action.position });
    Ok(CATEGORIES.save(&required("name", action.name)?, row, lacks))
}

pub(super) fn coupon(action: SaveCoupon, shop: &Shop) -> Result<Plan> {
    let amount_off = minor(action.amount_off, &shop.currency)?;
    let discount = match (action.percent_off, amount_off, action.free_shipping.unwrap_or(false)) {
        (None, None, false) => None,
        (Some(percent @ 1..=100), None, false) => {
            Some(("percent", percent.into(), format!("{percent}% off")))
        }
        (None, Some(amount), false) => {
            Some(("fixed", amount, format!("{} off", shop.currency.format(amount))))
        }
        (None, None, true) => Some(("free_shipping", 0, "free shipping".into())),
        _ => {
            return Err(bad_action("Give one of `percent_off` (1 to 100), `amount_off` and `free_shipping`"));
        }
    };
    let end_of = |day: String| {
        let end = day
            .parse::<Date>()
            .and_then(|day| day.at(23, 59, 59, 0).to_zoned_datetime(shop.time_zone.clone()));
        end.map(|end| end.timestamp())
            .map_err(|_| bad_action(format_args!("`last_day` {day:?} is not a date like 2030-12-31")))
    };
    let row = json!({
        "kind": discount.as_ref().map(|(kind, ..)| kind),
        "value": discount.as_ref().map(|(_, value, _)| value),
        "min_subtotal_minor": minor(action.min_subtotal, &shop.currency)?,
        "max_uses": action.max_uses,
        "expires_at": action.last_day.map(end_of).transpose()?,
        "active": action.active,
    });
    let lacks = discount.is_none().then_some("a discount");
    let mut plan = COUPONS.save(&required("code", action.code)?.to_uppercase(), row, lacks);
    plan.summary.extend(discount.map(|(.., wording)| format!(": {wording}")));
    Ok(plan)
}

pub(super) fn shipping(action: SaveShipping, currency: &Currency) -> Result<Plan> {
    let country = |code: String| match code.to_ascii_uppercase().as_str() {
        "UK" => Ok("GB".to_owned()),
        code if code.len() == 2 && code != "EU" && code.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            Ok(code.to_owned())
        }
        _ => Err(bad_action(format_args!("{code:?} is not one country's two-letter code"))),
    };
    let price = minor(action.price, currency)?;
    let row = json!({
        "description": action.description,
        "price_minor": price,
        "free_over_minor": minor(action.free_over, currency)?,
        "countries": action.countries.map(|codes| codes.into_iter().map(country).collect::<Result<Vec<_>>>()).transpose()?,
        "min_weight_grams": action.min_weight_grams,
        "max_weight_grams": action.max_weight_grams,
        "is_pickup": action.is_pickup,
        "active": action.active,
    });
    let mut plan = SHIPPING.save(&required("name", action.name)?, row, price.is_none().then_some("`price`"));
    plan.statements += &SHIPPING.fill(
        "  update public.{table} set free_over_minor = null where free_over_minor = 0 and ({matches});",
    );
    plan.summary.extend(price.map(|price| format!(" at {}", currency.format(price))));
    Ok(plan)
}

pub(super) fn post(action: SavePost) -> Result<Plan> {
    action.image_url.as_deref().map(image_address).transpose()?;
    let lacks = action.body.is_none().then_some("`body`");
    let row = json!({
        "title": action.new_title.map(|title| required("new_title", title)).transpose()?,
        "excerpt": action.excerpt,
        "body": action.body,
        "image_url": action.image_url,
    });
    let mut plan = POSTS.save(&required("title", action.title)?, row, lacks);
    plan.input["published"] = json!(action.published);
    plan.statements += &POSTS.fill(include_str!("../sql/publish_post.sql"));
    Ok(plan)
}

pub(super) fn policy(SavePolicy { policy, body }: SavePolicy) -> Result<Plan> {
    Ok(POLICIES.save(&policy, json!({ "body": required("body", body)? }), None))
}

pub(super) fn service(action: SaveService, currency: &Currency) -> Result<Plan> {
    let lacks = (action.price.is_none() || action.duration_minutes.is_none())
        .then_some("`price` and `duration_minutes`");
    let row = json!({
        "description": action.description,
        "duration_minutes": action.duration_minutes,
        "price_minor": minor(action.price, currency)?,
        "capacity": action.capacity,
        "active": action.active,
        "is_sample": action.is_sample,
    });
    Ok(SERVICES.save(&required("name", action.name)?, row, lacks))
}

pub(super) fn hours(SetHours { service, hours }: SetHours) -> Result<Plan> {
    for span in &hours {
        let is_in_order = matches!((span.opens.parse::<Time>(), span.closes.parse::<Time>()), (Ok(opens), Ok(closes)) if opens < closes);
        if !is_in_order || !(1..=7).contains(&span.weekday) {
            return Err(bad_action(
                "Hours need a weekday from 1 to 7, and `opens` before `closes`, like 09:00",
            ));
        }
    }
    let summary =
        service.as_ref().map_or("Set the opening hours".into(), |name| format!("Set the hours of {name:?}"));
    let statements = SERVICES.fill(include_str!("../sql/set_hours.sql"));
    Ok(Plan::new(summary, &statements, json!({ "service": service, "hours": hours })))
}

pub(super) fn settings(action: UpdateSettings) -> Result<Plan> {
    let mut row = json!(action);
    let summary = format!("Update the settings: {}", fields_set(&row)?);
    let columns = given_columns(&mut row).join(", ");
    let values = format!("select {columns} from jsonb_populate_record(null::public.settings, input)");
    Ok(Plan::new(summary, &format!("  update public.settings set ({columns}) = ({values}) where id;"), row))
}

//! Lets a model look at the shop's own rows. Customers' rows are not among them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Currency, sql};

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Listing {
    Products,
    Categories,
    Coupons,
    Shipping,
    Posts,
    Policies,
    Services,
    Hours,
    Settings,
}

impl Listing {
    /// Rows of `{item, total}`: the first 50 whose text holds `search`, with amounts in major units. Long
    /// texts are whole when at most three rows match, so that one can be revised and not only replaced.
    pub fn query(self, search: Option<&str>, currency: &Currency) -> String {
        let major =
            |column: &str| format!("trim_scale({column}_minor::numeric / {}) as {column}", currency.units());
        let price = major("price");
        let rows = match self {
            Self::Products => format!(
                "p.name, c.name as category, status, nullif(featured, false) as featured,
                nullif(is_sample, false) as is_sample, p.description,
                (select json_agg(v) from (
                  select nullif(name, '') as name, sku, {price}, {}, stock
                  from public.variants where product_id = p.id order by position) v) as variants
                from public.products p left join public.categories c on c.id = p.category_id order by p.name",
                major("compare_at")
            ),
            Self::Categories => "name, description, position from public.categories order by position".into(),
            Self::Coupons => format!(
                "code, case kind when 'percent' then value end as percent_off,
                case kind when 'fixed' then trim_scale(value::numeric / {}) end as amount_off,
                nullif(kind = 'free_shipping', false) as free_shipping, {}, max_uses, expires_at, active
                from public.coupons order by created_at desc",
                currency.units(),
                major("min_subtotal")
            ),
            Self::Shipping => format!(
                "name, description, {price}, {}, countries, min_weight_grams, max_weight_grams, is_pickup, active
                from public.shipping_rates order by position, name",
                major("free_over")
            ),
            Self::Posts => "title, excerpt, body, published_at from public.posts order by created_at desc".into(),
            Self::Policies => "slug as policy, body from public.policies order by slug".into(),
            Self::Services => format!(
                "name, description, duration_minutes, {price}, capacity, active, is_sample
                from public.services order by position"
            ),
            Self::Hours => "weekday, opens, closes, s.name as service from public.opening_hours
                left join public.services s on s.id = service_id order by weekday, opens"
                .into(),
            Self::Settings => "tax_mode, tax_percent, tax_note, pay_on_delivery, legal_name, address, email, phone,
                registration, vat_id from public.settings"
                .into(),
        };
        format!(
            "select count(*) over () as total,
              case when count(*) over () <= 3 then item else item - 'description' - 'body' end as item
            from (select jsonb_strip_nulls(to_jsonb(listed)) as item from (select {rows}) listed) items
            where strpos(lower((item - 'description' - 'body')::text), lower({} #>> '{{}}')) > 0 limit 50",
            sql::jsonb(&json!(search.unwrap_or_default()))
        )
    }
}

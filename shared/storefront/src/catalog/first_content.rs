//! The rows that a new site starts with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{StoreAction, text};

use super::{
    NewProduct,
    product::{self, Existing},
    sql,
};

#[derive(Clone, Debug, Default)]
pub struct FirstContent {
    pub products: Vec<NewProduct>,
    pub services: Vec<NewService>,
    pub posts: Vec<NewPost>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct NewService {
    pub slug: String,
    pub name: String,
    pub description: String,
    pub duration_minutes: u32,
    pub price_minor: i64,
    pub capacity: u32,
    pub is_sample: bool,
    /// Its own, so that the hours of a sample never apply to a real service.
    pub hours: Vec<Hours>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hours {
    /// 1 is Monday
    pub weekday: u8,
    /// 09:00
    pub opens: String,
    pub closes: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct NewPost {
    pub slug: String,
    pub title: String,
    pub excerpt: String,
    pub body: String,
}

impl FirstContent {
    /// Adds only what is missing, so it may run again and never overwrites the owner's edits.
    pub fn action(&self) -> StoreAction {
        let (statements, mut input) = product::addition(&self.products, Existing::Keep);
        input["services"] = json!(self.services);
        input["posts"] = json!(self.posts);
        let counts =
            [(self.products.len(), "product"), (self.services.len(), "service"), (self.posts.len(), "post")];
        let parts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| text::count(*count, noun))
            .collect();
        StoreAction {
            summary: format!(
                "First content: {}",
                if parts.is_empty() { "none".into() } else { parts.join(", ") }
            ),
            sql: sql::block(&(statements + include_str!("sql/first_content.sql")), &input),
            needs_approval: false,
        }
    }
}

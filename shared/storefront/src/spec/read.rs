//! JSON as models really write it, read into the spec's types. Only slips with one meaning are mended.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result};

const LISTS: [&str; 6] = ["items", "links", "cta", "variants", "hours", "social"];
const TEXTS: [&str; 6] = ["price", "meta", "title", "text", "phone", "registration"];
const CHOICES: [&str; 10] =
    ["type", "kind", "layout", "tone", "fonts", "radius", "density", "header", "footer", "id"];

/// Reads `json`, which errors call `field`.
pub(crate) fn read<T: DeserializeOwned>(field: &str, mut json: Value) -> Result<T> {
    tidy(&mut json);
    serde_path_to_error::deserialize(json).map_err(|error| {
        let place = format!("{field}.{}", error.path());
        invalid(format_args!("{}: {}", place.trim_end_matches('.'), error.inner()))
    })
}

pub(super) fn invalid(message: impl std::fmt::Display) -> Error {
    Error::invalid("bad_spec", message).hint("Nothing was changed. Mend this and send it again.")
}

/// Accepts a spec that was sent as a string, and the home page's `sections` at its top.
pub(super) fn with_home_page(json: Value) -> Result<Value> {
    let mut json = match json {
        Value::String(text) => {
            serde_json::from_str(&text).map_err(|cause| invalid(format_args!("spec: not JSON: {cause}")))?
        }
        other => other,
    };
    let spec =
        json.as_object_mut().ok_or_else(|| invalid("spec: must be an object, with at least a `name`"))?;
    spec.retain(|_, value| !value.is_null());
    if let Some(sections) = spec.shift_remove("sections")
        && let Value::Array(pages) = spec.entry("pages").or_insert(json!([]))
    {
        pages.push(json!({ "path": "/", "sections": sections }));
    }
    Ok(json)
}

fn tidy(json: &mut Value) {
    match json {
        Value::Array(values) => values.iter_mut().for_each(tidy),
        Value::Object(fields) => {
            fields.retain(|name, value| {
                let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
                !value.is_null() && (!is_blank || name == "path")
            });
            for (name, value) in fields {
                tidy_field(name, value);
                tidy(value);
            }
        }
        _ => {}
    }
}

fn tidy_field(name: &str, value: &mut Value) {
    if LISTS.contains(&name) && !value.is_array() {
        *value = json!([value.take()]);
    }
    match value {
        Value::Number(number) if TEXTS.contains(&name) => *value = number.to_string().into(),
        Value::String(choice) if CHOICES.contains(&name) => *choice = choice.trim().to_lowercase(),
        Value::Array(items) if name == "items" => {
            for item in items.iter_mut().filter(|item| item.is_string()) {
                *item = json!({ "title": item.take() });
            }
        }
        Value::Array(variants) if name == "variants" => {
            for size in variants.iter_mut().filter(|variant| variant.is_number()) {
                *size = size.to_string().into();
            }
        }
        _ => {}
    }
}

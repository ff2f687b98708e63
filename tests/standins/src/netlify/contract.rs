//! Holds traffic against a Swagger 2 description whose references are already resolved.

use std::path::Path;

use serde_json::Value;

pub(super) struct Contract(Value);

pub(super) struct Exchange<'a> {
    pub method: &'a str,
    pub path: &'a [&'a str],
    pub query: Vec<&'a str>,
    pub request: &'a Value,
    pub status: u16,
    pub reply: &'a Value,
}

impl Contract {
    pub(super) fn load(description: &Path) -> Self {
        let text = std::fs::read_to_string(description)
            .expect("Netlify's API description: run tests/setup/netlify.sh");
        Self(serde_json::from_str(&text).expect("JSON"))
    }

    pub(super) fn violations(&self, exchange: &Exchange<'_>) -> Vec<String> {
        let Some((item, operation)) = self.operation(exchange) else {
            return vec!["there is no such operation".to_owned()];
        };
        let parameters: Vec<&Value> =
            [item, operation].iter().filter_map(|level| level["parameters"].as_array()).flatten().collect();
        let is_known =
            |name: &&str| parameters.iter().any(|known| known["in"] == "query" && known["name"] == *name);
        let mut violations: Vec<_> = exchange
            .query
            .iter()
            .filter(|name| !is_known(name))
            .map(|name| format!("unknown parameter {name}"))
            .collect();

        match parameters.iter().find(|parameter| parameter["in"] == "body") {
            Some(body) => violations.extend(mismatches(&body["schema"], exchange.request)),
            None if exchange.request.is_null() => {}
            None => violations.push("the operation takes no body".to_owned()),
        }
        let responses = &operation["responses"];
        let fallback = (exchange.status >= 400).then(|| &responses["default"]);
        match responses.get(exchange.status.to_string()).or(fallback) {
            Some(response) => violations.extend(mismatches(&response["schema"], exchange.reply)),
            None => violations.push(format!("the operation never answers {}", exchange.status)),
        }
        violations
    }

    /// Of the templates that fit, the one with the fewest placeholders.
    fn operation(&self, exchange: &Exchange<'_>) -> Option<(&Value, &Value)> {
        let fits = |template: &str| {
            let parts: Vec<_> = template.split('/').skip(1).collect();
            parts.len() == exchange.path.len()
                && parts.iter().zip(exchange.path).all(|(part, given)| part.starts_with('{') || part == given)
        };
        let candidates = self.0["paths"].as_object()?.iter().filter(|(template, _)| fits(template));
        let (_, item) = candidates.min_by_key(|(template, _)| template.matches('{').count())?;
        Some((item, item.get(exchange.method.to_lowercase())?))
    }
}

fn mismatches(schema: &Value, value: &Value) -> Vec<String> {
    if schema.is_null() {
        return Vec::new();
    }
    let validator = jsonschema::draft4::new(schema).expect("a valid schema");
    let mut found: Vec<_> = validator.iter_errors(value).map(|error| error.to_string()).collect();
    unknown_fields(schema, value, &mut found);
    found
}

/// Swagger allows any further field, so that a misspelt one would pass.
fn unknown_fields(schema: &Value, value: &Value, found: &mut Vec<String>) {
    for element in value.as_array().into_iter().flatten() {
        unknown_fields(&schema["items"], element, found);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        let mut parts = schema["allOf"].as_array().into_iter().flatten().chain([schema]);
        match parts.find_map(|part| part["properties"].get(name)) {
            Some(schema) => unknown_fields(schema, field, found),
            None => found.push(format!("unknown field {name}")),
        }
    }
}

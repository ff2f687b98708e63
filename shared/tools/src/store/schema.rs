//! The schema of a store action, folded to half its size: one object with the fields of all the actions, and
//! a line for each that names its own. It is made from the types, so it cannot drift from them.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use shopwright_storefront::catalog::Action;

const TAG: &str = "action";

pub(super) fn actions(generator: &mut SchemaGenerator) -> Schema {
    let full = Action::json_schema(generator).to_value();
    let mut properties = Map::from_iter([(TAG.to_owned(), Value::Null)]);
    let mut signatures = Vec::new();
    for action in full["oneOf"].as_array().into_iter().flatten() {
        let is_required =
            |name: &str| action["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let mut fields = Vec::new();
        for (name, schema) in
            action["properties"].as_object().into_iter().flatten().filter(|(name, _)| *name != TAG)
        {
            let mut schema = schema.clone();
            let remark = schema.as_object_mut().and_then(|keywords| {
                keywords.remove("maximum");
                keywords.remove("description")?.as_str().map(|remark| format!(": {remark}"))
            });
            fields.push(format!(
                "{name}{}{}",
                if is_required(name) { "*" } else { "" },
                remark.unwrap_or_default()
            ));
            properties.entry(name).or_insert(schema);
        }
        let name = action["properties"][TAG]["const"].as_str().unwrap_or_default();
        signatures.push(format!("{name}({})", fields.join(",")));
    }
    properties[TAG] = json!({"type": "string", "description": signatures.join(" ")});
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties, "required": [TAG]}})
}

#[cfg(test)]
mod tests {
    use shopwright_protocol::Mode;

    #[test]
    fn names_each_action_with_its_fields() {
        let schema = crate::find("execute_store_action", Mode::Build).unwrap().spec().parameters.to_string();
        assert!(schema.contains("list(of*,search) add_product(name*,"), "{schema}");
        assert!(schema.contains(r#""percent":{"type":"number"}"#) && !schema.contains("oneOf"), "{schema}");
    }
}

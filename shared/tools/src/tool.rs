//! What a tool is: its arguments are its type, and that type makes its schema.

use std::sync::LazyLock;

use futures::future::BoxFuture;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::Value;
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Mode, Result, ToolSpec};

use crate::Workbench;

pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const ACCESS: Access;

    /// An internal error ends the run. Any other goes back to the model, so it should say what to do.
    fn run(self, bench: &Workbench<'_>) -> impl Future<Output = Result<Outcome>> + Send;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only looks, so it may overlap with others that do.
    Read,
    /// Changes nothing, but ends the turn with a card.
    Plan,
    Write,
}

impl Access {
    pub fn is_allowed_in(self, mode: Mode) -> bool {
        match self {
            Self::Read => true,
            Self::Plan => mode != Mode::Ask,
            Self::Write => mode.writes(),
        }
    }
}

type Run = for<'a> fn(&'a str, &'a Workbench<'a>) -> BoxFuture<'a, Result<Outcome>>;

/// A tool with its type erased, as the registry holds it.
pub struct Definition {
    pub name: &'static str,
    pub access: Access,
    spec: LazyLock<ToolSpec>,
    pub(crate) run: Run,
}

impl Definition {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            access: T::ACCESS,
            spec: LazyLock::new(spec::<T>),
            run: |arguments, bench| Box::pin(async move { parse::<T>(arguments)?.run(bench).await }),
        }
    }

    pub fn spec(&self) -> &ToolSpec {
        &self.spec
    }
}

fn spec<T: Tool>() -> ToolSpec {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(trim)).with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.ensure_object().entry("properties").or_insert_with(|| Value::Object(Default::default()));
    ToolSpec {
        name: T::NAME.into(),
        description: T::DESCRIPTION.into(),
        parameters: schema.to_value().into(),
    }
}

/// Every byte of a schema is paid for on every call, so what tells a model nothing is dropped.
fn trim(schema: &mut Schema) {
    for keyword in ["title", "format", "default", "maximum"] {
        schema.remove(keyword);
    }
    if schema.get("minimum") == Some(&Value::from(0)) {
        schema.remove("minimum");
    }
    // An unknown field is refused with the list of those that there are.
    if schema.get("additionalProperties").is_some_and(Value::is_boolean) {
        schema.remove("additionalProperties");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
}

fn parse<T: Tool>(arguments: &str) -> Result<T> {
    let json: Value = serde_json::from_str(arguments).map_err(|error| {
        if error.is_eof() {
            Error::invalid(
                "cut_off",
                format_args!("The arguments of {} were cut off, so it did not run.", T::NAME),
            )
            .hint(
                "Send less in one call: write a smaller file, then add to it with edit_file, or split it up.",
            )
        } else {
            Error::invalid("not_json", format_args!("The arguments of {} are not JSON: {error}", T::NAME))
                .hint("Nothing ran. Call it again with one JSON object.")
        }
    })?;
    serde_path_to_error::deserialize(json).map_err(|error| {
        Error::invalid("bad_arguments", format_args!("{} cannot take these arguments: {error}", T::NAME))
            .hint("Nothing ran. Mend them and call it again.")
    })
}

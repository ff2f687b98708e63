//! Object literals in TypeScript, such as `const content = { … }`.
//!
//! All of a site's copy is written through here, as string literals, which is why it stays text.

use std::{ops::Range, sync::LazyLock};

use oxc_allocator::Allocator;
use oxc_ast::ast::{Declaration, Expression, ObjectExpression, ObjectPropertyKind, Statement};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};
use regex::Regex;
use serde_json::{Map, Value};
use shopwright_checks::code::parse_safely;

use super::splice;

const LINE_WIDTH: usize = 100;

/// The object that a top-level constant is set to, or that is passed to the call that sets it.
pub(crate) struct Literal<'a> {
    source: &'a str,
    range: Range<usize>,
    properties: Vec<Property>,
    pub is_argument: bool,
}

struct Property {
    name: String,
    whole: Range<usize>,
    /// `None` when it is computed.
    value: Option<Value>,
}

impl<'a> Literal<'a> {
    pub(crate) fn find(source: &'a str, constant: &str) -> Option<Self> {
        parse_safely(source, || Self::parse(source, constant))?
    }

    fn parse(source: &'a str, constant: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, source, SourceType::tsx()).parse();
        let declarations = parsed.program.body.iter().filter_map(|statement| match statement {
            Statement::VariableDeclaration(variables) => Some(variables),
            Statement::ExportDeclaration(export) => match &export.declaration {
                Declaration::VariableDeclaration(variables) => Some(variables),
                _ => None,
            },
            _ => None,
        });
        let variable = declarations
            .flat_map(|variables| &variables.declarations)
            .find(|variable| variable.id.get_identifier_name().is_some_and(|name| name == constant))?;
        let (object, is_argument) = match variable.init.as_ref()?.get_inner_expression() {
            Expression::CallExpression(call) => (call.arguments.first()?.as_expression()?, true),
            other => (other, false),
        };
        let Expression::ObjectExpression(object) = object else { return None };
        Some(Self { source, range: range(object.span), properties: properties(object), is_argument })
    }

    pub(crate) fn text(&self) -> &'a str {
        &self.source[self.range.clone()]
    }

    /// The properties whose values are plain data.
    pub(crate) fn values(&self) -> Map<String, Value> {
        self.properties
            .iter()
            .filter_map(|property| Some((property.name.clone(), property.value.clone()?)))
            .collect()
    }

    /// A property's value as JSON or, where it is computed, its code.
    pub(crate) fn describe(&self, name: &str) -> Option<String> {
        let property = self.property(name)?;
        Some(
            property
                .value
                .as_ref()
                .map_or_else(|| self.source[property.whole.clone()].to_owned(), Value::to_string),
        )
    }

    /// The whole source, with this object replaced.
    pub(crate) fn replaced(&self, text: &str) -> String {
        splice(self.source, self.range.clone(), text)
    }

    /// The whole source, with one property set, or removed if `value` is null.
    pub(crate) fn with(&self, name: &str, value: &Value) -> String {
        let entry = entry(name, value, 1);
        match (self.property(name), self.properties.last()) {
            (Some(old), _) if old.value.as_ref() == Some(value) => self.source.to_owned(),
            (Some(old), _) if value.is_null() => {
                let start = self.source[..old.whole.start].trim_end_matches([' ', '\t']).len();
                let after = &self.source[old.whole.end..];
                let after = after.trim_start().strip_prefix(',').unwrap_or(after);
                let is_own_line = self.source[..start].ends_with('\n');
                let after = after
                    .trim_start_matches('\r')
                    .strip_prefix('\n')
                    .filter(|_| is_own_line)
                    .unwrap_or(after);
                splice(self.source, start..self.source.len() - after.len(), "")
            }
            (Some(old), _) => splice(self.source, old.whole.clone(), &entry),
            (None, _) if value.is_null() => self.source.to_owned(),
            (None, Some(last)) => {
                let gap = if self.text().contains('\n') { "\n  " } else { " " };
                splice(self.source, last.whole.end..last.whole.end, &format!(",{gap}{entry}"))
            }
            (None, None) => self.replaced(&format!("{{\n  {entry},\n}}")),
        }
    }

    fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().rfind(|property| property.name == name)
    }
}

/// Sets several properties of `constant`. `None` if the source has no such literal.
pub(crate) fn set_all(source: &str, constant: &str, values: &Map<String, Value>) -> Option<String> {
    Literal::find(source, constant)?;
    values.iter().try_fold(source.to_owned(), |source, (name, value)| {
        Some(Literal::find(&source, constant)?.with(name, value))
    })
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn properties(object: &ObjectExpression<'_>) -> Vec<Property> {
    let read = |kind: &ObjectPropertyKind<'_>| {
        let property = kind.as_property();
        Property {
            name: property
                .and_then(|property| property.key.static_name()?.into_cow_str())
                .unwrap_or_default()
                .into_owned(),
            whole: range(kind.span()),
            value: property.and_then(|property| data(&property.value)),
        }
    };
    object.properties.iter().map(read).collect()
}

fn data(expression: &Expression<'_>) -> Option<Value> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.value.as_str().into()),
        Expression::TemplateLiteral(template) => Some(template.single_quasi()?.as_str().into()),
        Expression::ArrayExpression(array) => {
            array.elements.iter().map(|element| data(element.as_expression()?)).collect()
        }
        Expression::ObjectExpression(object) => {
            properties(object).into_iter().map(|property| Some((property.name, property.value?))).collect()
        }
        _ => None,
    }
}

/// Drops nulls, and fields that hold an empty list.
pub(crate) fn without_blanks(value: Value) -> Value {
    match value {
        Value::Array(values) => values.into_iter().map(without_blanks).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null() && value.as_array().is_none_or(|values| !values.is_empty()))
            .map(|(name, value)| (name, without_blanks(value)))
            .collect(),
        other => other,
    }
}

/// `value` as a TypeScript expression, laid out as a formatter would.
pub(crate) fn print(value: &Value) -> String {
    indented(value, 0)
}

fn indented(value: &Value, depth: usize) -> String {
    let (open, close, padding, entries): (_, _, _, Vec<String>) = match value {
        Value::Array(values) => {
            ('[', ']', "", values.iter().map(|value| indented(value, depth + 1)).collect())
        }
        Value::Object(fields) => {
            ('{', '}', " ", fields.iter().map(|(name, value)| entry(name, value, depth + 1)).collect())
        }
        plain => return inert(&plain.to_string()),
    };
    if entries.is_empty() {
        return format!("{open}{close}");
    }
    let one_line = format!("{open}{padding}{}{padding}{close}", entries.join(", "));
    if depth > 0 && one_line.chars().count() <= LINE_WIDTH && !one_line.contains('\n') {
        return one_line;
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {},\n{indent}{close}", entries.join(&format!(",\n{indent}  ")))
}

/// Tailwind and our own rules read every string for class names. Copy that looks like one, such as
/// `bg-[url(x)]`, gets its hyphen spelled as an escape, and so do the two line breaks that JSON allows.
fn inert(json: &str) -> String {
    static CLASS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([a-z])-(\[)|([a-z]-[a-z]+)-([1-9]00|9?50)").expect("a valid pattern"));
    CLASS
        .replace_all(json, r"${1}${3}\u002d${2}${4}")
        .replace('\u{2028}', r"\u2028")
        .replace('\u{2029}', r"\u2029")
}

fn entry(name: &str, value: &Value, depth: usize) -> String {
    let is_identifier = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
    format!(
        "{}: {}",
        if is_identifier { name.to_owned() } else { print(&name.into()) },
        indented(value, depth)
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const EDITED: &str = "const content: Content = {\r\n  // Ours\r\n  'title': `Old`, // Keep\r\n  text: greet(),\r\n  art: 'mug'\r\n} satisfies Content;\r\n";

    fn with(name: &str, value: Value) -> String {
        Literal::find(EDITED, "content").unwrap().with(name, &value)
    }

    #[test]
    fn one_property_changes_and_every_other_byte_stays() {
        assert_eq!(with("title", json!("New")), EDITED.replace("'title': `Old`", "title: \"New\""));
        assert_eq!(with("title", json!("Old")), EDITED);
        assert_eq!(with("tone", json!("muted")), EDITED.replace("'mug'", "'mug',\r\n  tone: \"muted\""));
        assert_eq!(with("text", Value::Null), EDITED.replace("  text: greet(),\r\n", ""));
        assert_eq!(with("art", Value::Null), EDITED.replace("  art: 'mug'\r\n", ""));
    }

    #[test]
    fn endless_nesting_is_no_literal() {
        for opening in ["[", "!", "a?b:"] {
            assert!(
                Literal::find(&format!("const content = {}", opening.repeat(90_000)), "content").is_none()
            );
        }
    }

    #[test]
    fn computed_values_are_not_taken_for_data() {
        let values = Literal::find(EDITED, "content").unwrap().values();
        assert_eq!(Value::Object(values), json!({ "title": "Old", "art": "mug" }));
    }
}

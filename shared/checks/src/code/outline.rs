//! Parses TypeScript and JavaScript, and keeps the few facts that the rules need.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::{AstKind, ast::*};
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, SourceType, Span};

use super::nesting::{first_bracket_too_deep, parse_safely};

const MAX_TREE_DEPTH: usize = 1_000;

#[derive(Default)]
pub(super) struct Outline {
    pub(super) errors: Vec<SyntaxError>,
    pub(super) directives: Vec<String>,
    /// What is loaded when the file runs: imports of types are left out.
    pub(super) imports: Vec<Import>,
    pub(super) exports: Vec<String>,
    /// Without their delimiters.
    pub(super) comments: Vec<Range<usize>>,
    pub(super) strings: Vec<Range<usize>>,
    pub(super) jsx_text: Vec<Range<usize>>,
    /// The names of the attributes on plain HTML elements.
    pub(super) html_attributes: Vec<Range<usize>>,
    /// `"use client"` statements that come too late to be directives.
    pub(super) late_use_client: Vec<Range<usize>>,
    /// The names of the functions that are called directly or on `React`.
    pub(super) calls: Vec<String>,
    pub(super) has_inline_event_handler: bool,
    pub(super) has_async_component: bool,
    /// Whether any function is marked `"use server"`.
    pub(super) has_inline_server_action: bool,
}

impl Outline {
    pub(super) fn has_directive(&self, directive: &str) -> bool {
        self.directives.iter().any(|present| present == directive)
    }

    fn too_deep(offset: usize) -> Self {
        let message = "the code is nested too deeply; split it into smaller functions or components".into();
        Self { errors: vec![SyntaxError { offset, message }], ..Self::default() }
    }
}

pub(super) struct SyntaxError {
    pub(super) offset: usize,
    pub(super) message: String,
}

pub(super) struct Import {
    pub(super) specifier: String,
    pub(super) offset: usize,
}

pub(super) fn is_script(path: &str) -> bool {
    SourceType::from_path(path).is_ok()
}

/// `None` for other languages, and for files too large to parse here.
pub(super) fn read(path: &str, text: &str) -> Option<Outline> {
    let language = SourceType::from_path(path).ok()?;
    // Next.js takes JSX in any JavaScript file.
    let language = language.with_jsx(language.is_javascript());
    parse_safely(text, || parse(text, language)).or_else(|| {
        let tag = || first_tag_too_deep(text).filter(|_| language.is_jsx());
        first_bracket_too_deep(text).or_else(tag).map(Outline::too_deep)
    })
}

/// For a file that is not parsed, and on whose markup the compiler could spend all of a build's time.
fn first_tag_too_deep(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    text.as_bytes().array_windows().position(|&[before, sign, after]| {
        match (sign, after) {
            (b'<', b'/') | (b'/', b'>') => depth = depth.saturating_sub(1),
            // Straight after a name it opens a type's parameters.
            (b'<', b'a'..=b'z' | b'A'..=b'Z' | b'>') if !before.is_ascii_alphanumeric() => depth += 1,
            _ => {}
        }
        depth > MAX_TREE_DEPTH
    })
}

fn parse(text: &str, language: SourceType) -> Outline {
    let allocator = Allocator::default();
    // Node lets a CommonJS script return at its top level.
    let options = ParseOptions {
        allow_return_outside_function: language.is_javascript(),
        build_module_record: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, text, language).with_options(options).parse();
    let mut collector = Collector::default();
    collector.visit_program(&parsed.program);
    if let Some(offset) = collector.too_deep_at {
        return Outline::too_deep(offset);
    }

    let diagnostics = if parsed.diagnostics.has_errors() {
        parsed.diagnostics
    } else {
        SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program).diagnostics
    };
    let errors = diagnostics.errors().map(|error| SyntaxError {
        offset: error.labels.iter().map(|label| label.offset() as usize).max().unwrap_or(0),
        message: match &error.help {
            Some(help) => format!("{} ({help})", error.message),
            None => error.message.trim_end_matches('.').to_owned(),
        },
    });
    Outline {
        errors: errors.collect(),
        directives: parsed.program.directives.iter().map(|it| it.directive.to_string()).collect(),
        exports: parsed
            .module_record
            .iter()
            .flat_map(|it| it.exported_bindings.keys())
            .map(ToString::to_string)
            .collect(),
        comments: parsed.program.comments.iter().map(|comment| range(comment.content_span())).collect(),
        ..collector.outline
    }
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

#[derive(Default)]
struct Collector {
    outline: Outline,
    depth: usize,
    too_deep_at: Option<usize>,
}

impl<'a> Visit<'a> for Collector {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.depth += 1;
        if self.depth > MAX_TREE_DEPTH {
            self.too_deep_at.get_or_insert(node.span().start as usize);
        }
        if let Some(source) = loaded_module(node) {
            let import =
                Import { specifier: source.value.display().to_string(), offset: source.span.start as usize };
            self.outline.imports.push(import);
        }
        let outline = &mut self.outline;
        match node {
            AstKind::StringLiteral(it) => outline.strings.push(range(it.span)),
            AstKind::TemplateElement(it) => outline.strings.push(range(it.span)),
            AstKind::JSXText(it) => outline.jsx_text.push(range(it.span)),
            AstKind::JSXOpeningElement(it) => self.note_attributes(it),
            AstKind::CallExpression(it) => outline.calls.extend(called_name(&it.callee).map(str::to_owned)),
            AstKind::Directive(it) => outline.has_inline_server_action |= it.directive == "use server",
            AstKind::ExpressionStatement(it) if it.expression.is_specific_string_literal("use client") => {
                outline.late_use_client.push(range(it.span));
            }
            AstKind::Function(it) if it.r#async && it.is_declaration() => {
                outline.has_async_component |= it.id.as_ref().is_none_or(|id| is_component(&id.name));
            }
            AstKind::VariableDeclarator(it) => {
                let is_async = matches!(&it.init, Some(Expression::ArrowFunctionExpression(f)) if f.r#async);
                outline.has_async_component |=
                    is_async && it.id.get_identifier_name().is_some_and(|name| is_component(&name));
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.depth -= 1;
    }
}

impl Collector {
    fn note_attributes(&mut self, element: &JSXOpeningElement) {
        // A name with a hyphen is a custom element, which takes HTML's own attribute names.
        if !matches!(&element.name, JSXElementName::Identifier(tag) if !tag.name.contains('-')) {
            return;
        }
        for attribute in element.attributes.iter().filter_map(JSXAttributeItem::as_attribute) {
            let JSXAttributeName::Identifier(name) = &attribute.name else { continue };
            self.outline.html_attributes.push(range(name.span));
            self.outline.has_inline_event_handler |= name.name.starts_with("on")
                && matches!(&attribute.value, Some(JSXAttributeValue::ExpressionContainer(value))
                    if matches!(value.expression, JSXExpression::ArrowFunctionExpression(_)));
        }
    }
}

fn is_component(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn called_name<'a>(callee: &Expression<'a>) -> Option<&'a str> {
    match callee {
        Expression::Identifier(function) => Some(function.name.as_str()),
        Expression::StaticMemberExpression(member) if member.object.is_specific_id("React") => {
            Some(member.property.name.as_str())
        }
        _ => None,
    }
}

fn loaded_module<'a>(node: AstKind<'a>) -> Option<&'a StringLiteral<'a>> {
    match node {
        AstKind::ImportDeclaration(it) if it.import_kind.is_value() => {
            let is_type = |specifier: &ImportDeclarationSpecifier| matches!(specifier, ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type());
            let only_types =
                it.specifiers.as_ref().is_some_and(|all| !all.is_empty() && all.iter().all(is_type));
            (!only_types).then_some(&it.source)
        }
        AstKind::ExportFromDeclaration(it) if it.export_kind.is_value() => {
            it.specifiers.iter().any(|specifier| specifier.export_kind.is_value()).then_some(&it.source)
        }
        AstKind::ExportAllDeclaration(it) if it.export_kind.is_value() => Some(&it.source),
        AstKind::ImportExpression(ImportExpression { source: Expression::StringLiteral(source), .. }) => {
            Some(source)
        }
        AstKind::CallExpression(it) => it.common_js_require(),
        _ => None,
    }
}

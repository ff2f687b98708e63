//! The effects of statements that create, alter and write to tables.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode, normalize_name_node},
};

use super::{
    effect::Effect,
    name::{Name, child, contains, words},
    types,
};

pub(super) fn write(node: &SyntaxNode) -> Vec<Effect> {
    let has_clause = |kind| node.children().any(|clause| child(&clause, kind).is_some());
    let effects = |table: Name| match node.kind() {
        UPDATE => vec![Effect::loses("rewrites rows of", table)],
        DELETE => vec![Effect::loses("deletes rows of", table)],
        TRUNCATE => vec![Effect::loses("empties", table), Effect::Truncates],
        _ if has_clause(CONFLICT_DO_UPDATE_SET) || has_clause(MERGE_UPDATE) || has_clause(MERGE_DELETE) => {
            vec![Effect::loses("overwrites rows of", table.clone()), Effect::Inserts(table)]
        }
        _ => vec![Effect::Inserts(table)],
    };
    Name::subjects(node).into_iter().flat_map(effects).collect()
}

pub(super) fn create(node: &SyntaxNode) -> Vec<Effect> {
    let Some(table) = Name::subject(node) else { return Vec::new() };
    let columns =
        node.descendants().filter(|part| part.kind() == COLUMN).filter_map(|part| column(&part)).collect();
    // A foreign key points at rows. Every other mention of a table takes on its columns or its rows.
    let is_key = |part: &SyntaxNode| {
        part.ancestors().any(|outer| matches!(outer.kind(), REFERENCES_CONSTRAINT | FOREIGN_KEY_CONSTRAINT))
    };
    let sources = node
        .descendants()
        .filter(|part| matches!(part.kind(), RELATION_NAME_REF | TABLE_NAME_REF) && !is_key(part))
        .filter_map(|part| Name::of(&part))
        .collect();
    // A temporary table hides the real one of its name only until something names the schema.
    let certain = !contains(node, IF_NOT_EXISTS) && !contains(node, TEMP);
    vec![Effect::Alters(table.clone()), Effect::Creates { table, columns, sources, certain }]
}

pub(super) fn alter(node: &SyntaxNode) -> Vec<Effect> {
    let Some(table) = Name::subject(node) else {
        return vec![Effect::refused("moves tables between tablespaces")];
    };
    let actions = node.children().filter(|part| ast::AlterTableAction::can_cast(part.kind()));
    // Turning RLS on can hurt no table, and guides do it to `storage.objects`.
    let actions = actions.filter(|action| action.kind() != ENABLE_RLS);
    actions
        .flat_map(|action| [vec![Effect::Alters(table.clone())], alteration(&table, &action)].concat())
        .collect()
}

fn alteration(table: &Name, action: &SyntaxNode) -> Vec<Effect> {
    let table = table.clone();
    let column_name = words(action, COLUMN_NAME_REF).into_iter().next().unwrap_or_default();
    let breaks = |how: String| Effect::Breaks { table: table.clone(), how };
    let renamed = |to: Name| vec![breaks("renames".into()), Effect::Renames { from: table.clone(), to }];
    match action.kind() {
        DISABLE_RLS => vec![Effect::Held(format!("turns off row level security on {table}"))],
        SET_UNLOGGED => vec![Effect::loses("lets a crash empty", table)],
        DETACH_PARTITION => vec![Effect::loses("takes a partition's rows out of", table)],
        ATTACH_PARTITION | INHERIT_TABLE => vec![Effect::Adopts],
        DROP_COLUMN => vec![Effect::loses(&format!("drops the column {column_name} of"), table)],
        RENAME_COLUMN => vec![breaks(format!("renames the column {column_name} of"))],
        TABLE_RENAME_TO => Name::subject(action)
            .map(|to| renamed(Name { name: to.name, ..table.clone() }))
            .unwrap_or_default(),
        SET_SCHEMA => renamed(Name { schema: words(action, SCHEMA_REF).pop(), ..table.clone() }),
        ADD_COLUMN => {
            let Some((column, kind)) = column(action) else { return Vec::new() };
            let is_required =
                contains(action, NOT_NULL_CONSTRAINT) || contains(action, PRIMARY_KEY_CONSTRAINT);
            let fills_itself = contains(action, DEFAULT_CONSTRAINT)
                || contains(action, GENERATED_CONSTRAINT)
                || kind.contains("serial");
            let required = (is_required && !fills_itself)
                .then(|| breaks(format!("adds the required column {column} to")));
            required.into_iter().chain([Effect::AddsColumn { table, column, kind }]).collect()
        }
        ALTER_COLUMN if contains(action, SET_NOT_NULL) => {
            vec![breaks(format!("makes the column {column_name} required in"))]
        }
        ALTER_COLUMN if contains(action, SET_EXPRESSION) => {
            vec![Effect::loses(&format!("rewrites the column {column_name} of"), table)]
        }
        ALTER_COLUMN => Vec::from_iter(child(action, SET_TYPE).map(|change| {
            let to = type_in(&change);
            let converts =
                child(&change, USING_EXPR).is_some_and(|using| !is_plain_cast(&using, &column_name, &to));
            Effect::Retypes { table, column: column_name, to, converts }
        })),
        _ => Vec::new(),
    }
}

/// `using price::bigint` says no more than the change of type does.
fn is_plain_cast(using: &SyntaxNode, column: &str, to: &str) -> bool {
    child(using, CAST_EXPR).is_some_and(|cast| {
        type_in(&cast) == to
            && child(&cast, NAME_REF).is_some_and(|name| normalize_name_node(&name) == column)
    })
}

fn column(node: &SyntaxNode) -> Option<(String, String)> {
    Some((normalize_name_node(&child(node, COLUMN_NAME)?).into_owned(), type_in(node)))
}

fn type_in(node: &SyntaxNode) -> String {
    node.children().find_map(ast::Type::cast).map(|kind| types::spelling(kind.syntax())).unwrap_or_default()
}

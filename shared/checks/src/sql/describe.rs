//! From syntax to effects. A kind of statement that is not listed here is refused.

use squawk_syntax::{
    SyntaxKind::{self, *},
    SyntaxNode,
    ast::{self, AstNode},
};

use super::{
    effect::{Effect, Objects},
    functions,
    name::{Name, child, contains, is_protected_schema, listed, words},
    privacy, routines, settings, tables,
};

/// Extensions that add types, indexes and pure functions, and reach nothing outside the database.
const EXTENSIONS: &str = "btree_gin btree_gist citext cube earthdistance fuzzystrmatch hstore intarray isn ltree \
    moddatetime pg_graphql pg_hashids pg_jsonschema pg_stat_statements pg_trgm pgcrypto pgjwt pgroonga pgsodium \
    plpgsql postgis rum supabase_vault tsm_system_rows unaccent uuid-ossp vector";

/// The effects of a node and of everything in it. `depth` counts the bodies that it is nested in.
pub(super) fn effects(node: &SyntaxNode, depth: usize) -> Vec<Effect> {
    let mut found = match node.kind() {
        DO => return routines::run_block(node, depth),
        CREATE_FUNCTION | CREATE_PROCEDURE => return routines::define(node, depth),
        CALL_EXPR => functions::call(node),
        FIELD_EXPR => functions::field(node),
        SET_CONFIG | SET_CONFIG_PARAM => settings::set(node),
        PLPGSQL_DYN_EXECUTE_STMT
        | PLPGSQL_FOR_DYN_STMT
        | PLPGSQL_OPEN_EXECUTE
        | PLPGSQL_RETURN_QUERY_EXECUTE_STMT => vec![Effect::refused(DYNAMIC_SQL)],
        PLPGSQL_COMMIT_STMT | PLPGSQL_ROLLBACK_STMT => vec![Effect::refused(TRANSACTION_CONTROL)],
        OWNER_TO | AUTHORIZATION_SCHEMA => new_owner(node),
        SET_SCHEMA => protected_schemas(node),
        kind if ast::Stmt::can_cast(kind) => statement(node),
        _ => Vec::new(),
    };
    found.extend(node.children().flat_map(|child| effects(&child, depth)));
    found
}

pub(super) const DYNAMIC_SQL: &str = "runs dynamic SQL, which cannot be checked: write the statements out";
pub(super) const OUTSIDE_ACCESS: &str = "reaches files, programs or the network from the database";
pub(super) const ROLE_CHANGE: &str = "changes roles: use anon, authenticated and service_role as they are";
const TRANSACTION_CONTROL: &str =
    "controls the transaction: a migration already runs in one, so leave this out";

fn statement(node: &SyntaxNode) -> Vec<Effect> {
    let each =
        |effect: &dyn Fn(Name) -> Effect| Name::subjects(node).into_iter().map(effect).collect::<Vec<_>>();
    if node.children_with_tokens().any(|part| part.kind() == CONCURRENTLY_KW) && node.kind() != REFRESH {
        return vec![Effect::refused("cannot run in a transaction: leave out `concurrently`")];
    }
    match node.kind() {
        INSERT | UPDATE | DELETE | MERGE | TRUNCATE => tables::write(node),
        CREATE_TABLE | CREATE_TABLE_AS => tables::create(node),
        SELECT_INTO if contains(node, INTO_CLAUSE) => tables::create(node),
        ALTER_TABLE => tables::alter(node),
        DROP_TABLE => [each(&|table| Effect::loses("drops the table", table)), each(&Effect::Drops)].concat(),

        CREATE_POLICY | ALTER_POLICY => privacy::policy(node),
        CREATE_VIEW | CREATE_MATERIALIZED_VIEW => privacy::view(node),
        ALTER_VIEW | ALTER_FUNCTION | ALTER_PROCEDURE | ALTER_ROUTINE => privacy::altered_rights(node),
        GRANT | REVOKE => privileges(node),

        CREATE_TRIGGER => routines::trigger(node),
        CALL => each(&|function| Effect::Calls { function, now: true }),

        CREATE_EXTENSION => extension(node),
        CREATE_SCHEMA => protected_schemas(node),
        DROP_EXTENSION if contains(node, CASCADE) => vec![Effect::Held(DROPS_DEPENDENTS.into())],
        DROP_TYPE | DROP_DOMAIN if contains(node, CASCADE) => {
            [each(&Effect::Alters), vec![Effect::Held(DROPS_DEPENDENTS.into())]].concat()
        }
        ALTER_TYPE if contains(node, RENAME_VALUE) || contains(node, RENAME_ATTRIBUTE) => {
            each(&|table| Effect::Breaks { table, how: "renames a part of".into() })
        }
        ALTER_TYPE if contains(node, DROP_ATTRIBUTE) => {
            each(&|kind| Effect::loses("drops an attribute of", kind))
        }
        DROP_VIEW | DROP_MATERIALIZED_VIEW => [each(&Effect::Alters), each(&Effect::Drops)].concat(),
        CREATE_INDEX
        | CREATE_TYPE
        | CREATE_DOMAIN
        | CREATE_SEQUENCE
        | ALTER_INDEX
        | ALTER_TYPE
        | ALTER_DOMAIN
        | ALTER_SEQUENCE
        | ALTER_MATERIALIZED_VIEW
        | DROP_INDEX
        | DROP_TYPE
        | DROP_DOMAIN
        | DROP_SEQUENCE
        | DROP_FUNCTION
        | DROP_PROCEDURE
        | DROP_ROUTINE
        | REFRESH => each(&Effect::Alters),

        SET if child(node, SET_SCHEMA_VALUE).is_some() => settings::set_schema(node),
        // Supabase's guides put triggers and policies on its own tables, so those may also be dropped there.
        DROP_TRIGGER | ALTER_TRIGGER | DROP_POLICY => Vec::new(),
        SELECT
        | SELECT_INTO
        | COMPOUND_SELECT
        | PAREN_SELECT
        | VALUES
        | TABLE
        | EXPLAIN
        | EMPTY_STMT
        | SHOW
        | SET
        | RESET
        | SET_CONSTRAINTS
        | COMMENT_ON
        | NOTIFY
        | LOCK
        | ANALYZE
        | ALTER_DEFAULT_PRIVILEGES
        | DROP_EXTENSION
        | CREATE_PUBLICATION
        | ALTER_PUBLICATION
        | DROP_PUBLICATION
        | CREATE_STATISTICS
        | DROP_STATISTICS
        | CREATE_COLLATION
        | DROP_COLLATION
        | CREATE_TEXT_SEARCH_CONFIGURATION
        | ALTER_TEXT_SEARCH_CONFIGURATION
        | DROP_TEXT_SEARCH_CONFIG => Vec::new(),

        other => vec![Effect::refused(why_refused(other))],
    }
}

const DROPS_DEPENDENTS: &str = "also drops every column of the types that it removes";

fn why_refused(kind: SyntaxKind) -> &'static str {
    match kind {
        DROP_DATABASE | DROP_SCHEMA | DROP_OWNED => "drops everything in a database or a schema",
        CREATE_DATABASE | ALTER_DATABASE | ALTER_SYSTEM | ALTER_SCHEMA => "reconfigures the database itself",
        CREATE_ROLE | CREATE_USER | CREATE_GROUP | ALTER_ROLE | ALTER_USER | ALTER_GROUP | DROP_ROLE
        | DROP_USER | DROP_GROUP | REASSIGN | SET_ROLE | RESET_ROLE | SET_SESSION_AUTH
        | RESET_SESSION_AUTH => ROLE_CHANGE,
        BEGIN | SAVEPOINT_CREATE | RELEASE_SAVEPOINT | PREPARE_TRANSACTION | SET_TRANSACTION => {
            TRANSACTION_CONTROL
        }
        _ if ast::Commit::can_cast(kind) || ast::Rollback::can_cast(kind) => TRANSACTION_CONTROL,
        PREPARE | EXECUTE => DYNAMIC_SQL,
        COPY
        | LOAD
        | CREATE_SERVER
        | CREATE_FOREIGN_TABLE
        | CREATE_FOREIGN_DATA_WRAPPER
        | CREATE_USER_MAPPING
        | IMPORT_FOREIGN_SCHEMA
        | CREATE_SUBSCRIPTION => OUTSIDE_ACCESS,
        _ => "is not a kind of statement that a shop's migration may hold",
    }
}

fn new_owner(node: &SyntaxNode) -> Vec<Effect> {
    let is_another_role =
        words(node, ROLE_NAME_REF).iter().any(|role| role != "postgres" && role != "pg_database_owner");
    Vec::from_iter(is_another_role.then(|| Effect::refused(ROLE_CHANGE)))
}

fn protected_schemas(node: &SyntaxNode) -> Vec<Effect> {
    // `create schema if not exists auth` does nothing, and dumps are full of it.
    let schemas = if contains(node, IF_NOT_EXISTS) { Vec::new() } else { words(node, SCHEMA) };
    let protected =
        schemas.into_iter().chain(words(node, SCHEMA_REF)).filter(|name| is_protected_schema(name));
    protected
        .map(|schema| Effect::Refused(format!("changes the schema {schema}, which is not the shop's")))
        .collect()
}

fn extension(node: &SyntaxNode) -> Vec<Effect> {
    let unknown = words(node, EXTENSION).into_iter().filter(|name| !listed(EXTENSIONS, name));
    unknown
        .map(|name| {
            Effect::Refused(format!(
                "adds {name}, an extension that is not known to stay inside the database"
            ))
        })
        .collect()
}

fn privileges(node: &SyntaxNode) -> Vec<Effect> {
    let Some(target) = child(node, ON_PRIVILEGE_OBJECTS_CLAUSE).and_then(|clause| clause.first_child())
    else {
        return vec![Effect::refused(ROLE_CHANGE)];
    };
    let schemas = words(&target, SCHEMA_REF);
    let objects = match target.kind() {
        PRIVILEGE_DEFAULT | PRIVILEGE_TABLE | PRIVILEGE_FUNCTION | PRIVILEGE_PROCEDURE
        | PRIVILEGE_ROUTINE => Objects::Named(Name::subjects(&target)),
        PRIVILEGE_ALL_TABLES_IN_SCHEMA => Objects::Tables { schemas },
        PRIVILEGE_ALL_FUNCTIONS_IN_SCHEMA
        | PRIVILEGE_ALL_PROCEDURES_IN_SCHEMA
        | PRIVILEGE_ALL_ROUTINES_IN_SCHEMA => Objects::Routines { schemas },
        PRIVILEGE_SCHEMA
        | PRIVILEGE_SEQUENCE
        | PRIVILEGE_ALL_SEQUENCES_IN_SCHEMA
        | PRIVILEGE_TYPE
        | PRIVILEGE_DOMAIN => return Vec::new(),
        _ => return vec![Effect::refused("changes who may use the database itself")],
    };
    let roles = child(node, ROLE_REF_LIST).map(|list| words(&list, ROLE_NAME_REF)).unwrap_or_default();
    match node.kind() {
        GRANT if roles.iter().any(|role| privacy::is_visitor(role)) => vec![Effect::Grants(objects)],
        REVOKE if takes_reading_away(node) => vec![Effect::Revokes { objects, roles }],
        _ => Vec::new(),
    }
}

fn takes_reading_away(revoke: &SyntaxNode) -> bool {
    let Some(revoke) = ast::Revoke::cast(revoke.clone()) else { return false };
    let whole = |privileges: ast::Privileges| {
        let mut tokens = privileges.syntax().descendants_with_tokens();
        tokens.any(|token| matches!(token.kind(), ALL_KW | SELECT_KW | EXECUTE_KW))
            && !contains(privileges.syntax(), COLUMN_REF_LIST)
    };
    revoke.revoke_option_for().is_none() && revoke.privileges().is_some_and(whole)
}

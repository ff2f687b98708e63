//! Which tables hold customers' data, and which policies, views and functions would hand it to anyone.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode, BinOp, Expr, normalize_name_node},
};

use super::{
    effect::{Access, Effect},
    functions,
    name::{Name, child, contains, listed, strings, words},
};

/// Words, in the singular, that name customers' data when they are in a table's name.
const PERSONAL_TABLES: &str = "admin appointment booking buyer cart checkout client customer \
    enquiry guest inquiry invoice lead message newsletter order outbox payment purchase refund reservation \
    session shipment shopper signup submission subscriber subscription ticket transaction waitlist";
/// Supabase's guides publish a `profiles` table, so for these it depends on the columns.
const PERHAPS_PERSONAL_TABLES: &str = "account member profile user";
/// Last words that make a table the shop's own, whatever comes before: `payment_methods`, `order_statuses`.
const SHOP_TABLES: &str = "category faq hour logo method option plan review rule service slot status story \
    template testimonial tier type";
/// Tables whose addresses and phone numbers are the shop's, and meant to be shown.
const CONTACT_TABLES: &str = "branch event info location office setting shop stockist store venue";
const PERSONAL_COLUMNS: &str =
    "address birthdate birthday dob email iban mobile password phone secret ssn token";

pub(super) fn is_visitor(role: &str) -> bool {
    matches!(role, "public" | "anon" | "authenticated")
}

/// `columns` is `None` for a table that we know only by name.
pub(super) fn looks_personal(table: &Name, columns: Option<&[(String, String)]>) -> bool {
    let has = |list: &str, word: &str| singulars(word).any(|singular| listed(list, &singular));
    let name: Vec<_> = table.name.split('_').collect();
    let ends_in = |list| name.last().is_some_and(|word| has(list, word));
    let mentions = |list| !ends_in(SHOP_TABLES) && name.iter().any(|word| has(list, word));
    let by_columns = match columns {
        None => mentions(PERHAPS_PERSONAL_TABLES),
        Some(columns) => columns
            .iter()
            .filter(|(_, kind)| !kind.starts_with("bool") && !kind.starts_with("int"))
            .any(|(column, _)| column.split('_').any(|word| has(PERSONAL_COLUMNS, word))),
    };
    table.is_in("auth")
        || table.is_in("vault")
        || mentions(PERSONAL_TABLES)
        || (!ends_in(CONTACT_TABLES) && (mentions("address contact") || by_columns))
}

fn singulars(word: &str) -> impl Iterator<Item = String> {
    let word = word.to_lowercase();
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")];
    endings
        .into_iter()
        .filter_map(move |(plural, singular)| Some(format!("{}{singular}", word.strip_suffix(plural)?)))
}

pub(super) fn policy(node: &SyntaxNode) -> Vec<Effect> {
    let roles = node.descendants().find(|part| part.kind() == POLICY_ROLES);
    let is_for_visitors =
        roles.as_ref().is_none_or(|roles| words(roles, ROLE_NAME_REF).iter().any(|role| is_visitor(role)));
    let is_restrictive = child(node, AS_POLICY_TYPE)
        .and_then(|kind| kind.last_token())
        .is_some_and(|word| word.text().eq_ignore_ascii_case("restrictive"));
    let condition = node.descendants().find_map(ast::UsingExprClause::cast).and_then(|clause| clause.expr());
    let through = match condition {
        Some(condition) if !depends_on_caller(&condition) => deferred_to(&condition),
        // New roles on a condition that we cannot see.
        None if node.kind() == ALTER_POLICY && roles.is_some() => Vec::new(),
        _ => return Vec::new(),
    };
    let table = Name::subject(node).filter(|_| is_for_visitors && !is_restrictive);
    Vec::from_iter(table.map(|table| Effect::OpensRows { table, through }))
}

/// The tables whose own policies decide a condition such as `exists (select from orders where …)`.
fn deferred_to(condition: &Expr) -> Vec<Name> {
    let escapes =
        condition.syntax().descendants_with_tokens().any(|token| matches!(token.kind(), OR_KW | NOT_KW));
    if escapes { Vec::new() } else { Name::relations(condition.syntax()).collect() }
}

/// Whether a condition can hold only for particular people. Being signed in is not that: anyone can sign up.
fn depends_on_caller(condition: &Expr) -> bool {
    let side = |side: Option<Expr>| side.is_some_and(|side| depends_on_caller(&side));
    match condition {
        Expr::ParenExpr(inner) if inner.expr().is_some() => side(inner.expr()),
        Expr::Literal(literal) => matches!(literal.kind(), Some(ast::LitKind::False(_))),
        Expr::PrefixExpr(_) | Expr::PostfixExpr(_) => false,
        Expr::BinExpr(both) => match both.op() {
            Some(BinOp::And(_)) => side(both.lhs()) || side(both.rhs()),
            Some(BinOp::Or(_)) => side(both.lhs()) && side(both.rhs()),
            Some(
                BinOp::Neq(_) | BinOp::Neqb(_) | BinOp::IsNot(_) | BinOp::IsDistinctFrom(_) | BinOp::NotIn(_),
            ) => false,
            Some(BinOp::Is(_)) if both.rhs().is_some_and(|value| is_null(&value)) => false,
            _ => asks_who(condition.syntax()),
        },
        _ => asks_who(condition.syntax()),
    }
}

fn is_null(value: &Expr) -> bool {
    matches!(value, Expr::Literal(literal) if matches!(literal.kind(), Some(ast::LitKind::Null(_))))
}

fn asks_who(node: &SyntaxNode) -> bool {
    let names_a_visitor_role = strings(node).any(|text| text == "anon" || text == "authenticated");
    let identifies = |function: Name| {
        if function.is("auth", "role") || function.is("auth", "jwt") || function.name == "current_setting" {
            return !names_a_visitor_role;
        }
        // A function of the shop's own, such as `is_admin()`, is taken at its word.
        function.is_in("auth") || !functions::is_harmless(&function)
    };
    node.descendants().filter_map(|part| Name::called_by(&part)).any(identifies)
}

/// Whether a PL/pgSQL condition tells people apart. That `auth.uid()` is null only says that nobody signed in.
fn tests_who(condition: &SyntaxNode) -> bool {
    let is_null_test = |part: &SyntaxNode| match Expr::cast(part.clone()) {
        Some(Expr::BinExpr(test)) => test.rhs().is_some_and(|value| is_null(&value)),
        other => matches!(other, Some(Expr::PostfixExpr(_))),
    };
    let is_only_tested_for_null = |call: &SyntaxNode| {
        let outer = call.ancestors().skip(1).find(|outer| {
            !matches!(outer.kind(), PAREN_EXPR | SELECT | SELECT_CLAUSE | TARGET_LIST | TARGET)
        });
        outer.is_some_and(|outer| is_null_test(&outer))
    };
    asks_who(condition)
        && condition
            .descendants()
            .any(|part| part.kind() == CALL_EXPR && asks_who(&part) && !is_only_tested_for_null(&part))
}

pub(super) fn access(body: &SyntaxNode) -> Access {
    let filters = || body.descendants().filter(|part| matches!(part.kind(), WHERE_CLAUSE | ON_CLAUSE));
    let words_of = |node: &SyntaxNode| {
        Vec::from_iter(
            node.descendants_with_tokens().filter_map(|part| Some(part.into_token()?.text().to_lowercase())),
        )
    };
    // `me uuid := auth.uid()`, and later `where user_id = me`.
    let filters_by = |declaration: SyntaxNode| {
        declaration.descendants().filter_map(|part| Name::called_by(&part)).any(|called| called.is_in("auth"))
            && words_of(&declaration)
                .first()
                .is_some_and(|name| filters().any(|it| words_of(&it).contains(name)))
    };
    let by_filter =
        filters().filter_map(|it| it.children().find_map(Expr::cast)).any(|it| depends_on_caller(&it));
    let by_statement = body.descendants().any(|part| match part.kind() {
        PLPGSQL_IF_STMT | PLPGSQL_ELSIF_CLAUSE => {
            part.first_child().is_some_and(|condition| tests_who(&condition))
        }
        PLPGSQL_DECLARE_SECTION => part.children().any(filters_by),
        _ => false,
    });
    Access { relations: Name::relations(body).collect(), checks_caller: by_filter || by_statement }
}

pub(super) fn view(node: &SyntaxNode) -> Vec<Effect> {
    let Some(view) = Name::subject(node) else { return Vec::new() };
    let invoker = security_invoker(node).unwrap_or(false);
    vec![Effect::Alters(view.clone()), Effect::DefinesView { view, query: access(node), invoker }]
}

pub(super) fn altered_rights(node: &SyntaxNode) -> Vec<Effect> {
    let Some(object) = Name::subject(node) else { return Vec::new() };
    let as_owner = if contains(node, SECURITY_DEFINER_FUNC_OPTION) {
        Some(true)
    } else if contains(node, SECURITY_INVOKER_FUNC_OPTION) {
        Some(false)
    } else {
        security_invoker(node).map(|invoker| !invoker || contains(node, RESET_OPTIONS))
    };
    let renames = [VIEW_RENAME_TO, FUNCTION_RENAME_TO, PROCEDURE_RENAME_TO, ROUTINE_RENAME_TO];
    let new_name = renames.into_iter().find_map(|kind| Name::of(&child(node, kind)?));
    let mut effects = vec![Effect::Alters(object.clone())];
    if new_name.is_some() || contains(node, RENAME_COLUMN) {
        effects.push(Effect::Breaks { table: object.clone(), how: "renames".into() });
    }
    effects.extend(
        new_name
            .map(|to| Effect::Renames { from: object.clone(), to: Name { name: to.name, ..object.clone() } }),
    );
    effects.extend(as_owner.map(|yes| Effect::ActsAsOwner { object, yes }));
    effects
}

fn security_invoker(node: &SyntaxNode) -> Option<bool> {
    let is_it = |option: &SyntaxNode| {
        child(option, ATTRIBUTE_NAME).is_some_and(|name| normalize_name_node(&name) == "security_invoker")
    };
    let option = node.descendants().filter(|part| part.kind() == ATTRIBUTE_OPTION).find(is_it)?;
    let value = child(&option, ATTRIBUTE_VALUE).map(|value| value.to_string().to_lowercase());
    Some(value.is_none_or(|value| listed("true on yes 1", value.trim().trim_matches(['\'', '"']))))
}

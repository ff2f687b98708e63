//! What a statement does, as far as the guard cares.

use super::name::Name;

/// Where a variant holds a `String` or a `&str` with no name, it completes the sentence "This statement …".
#[derive(Clone, Debug)]
pub(super) enum Effect {
    Refused(String),
    Held(String),
    /// Changes the definition of an object.
    Alters(Name),
    Inserts(Name),
    /// Loses or rewrites a table's rows. `how` ends where the table's name follows.
    Loses {
        table: Name,
        how: String,
    },
    Truncates,
    /// Would break code that was written for the table as it was.
    Breaks {
        table: Name,
        how: String,
    },
    Retypes {
        table: Name,
        column: String,
        to: String,
        converts: bool,
    },
    /// `certain` is false where the statement may be skipped, or may find the table already there.
    Creates {
        table: Name,
        columns: Vec<(String, String)>,
        sources: Vec<Name>,
        certain: bool,
    },
    AddsColumn {
        table: Name,
        column: String,
        kind: String,
    },
    Renames {
        from: Name,
        to: Name,
    },
    Drops(Name),
    /// Makes one table's rows reachable under another's name.
    Adopts,
    DefinesView {
        view: Name,
        query: Access,
        invoker: bool,
    },
    DefinesRoutine(Routine),
    AddsTrigger {
        table: Name,
        function: Name,
    },
    /// `now` is false for a call that is only written down, as in a default or a policy.
    Calls {
        function: Name,
        now: bool,
    },
    /// `row.name`, which calls the function of that name if there is no such column.
    MayCall(String),
    /// A policy that lets visitors at rows without asking who they are, unless it defers to one of `through`.
    OpensRows {
        table: Name,
        through: Vec<Name>,
    },
    /// Makes a view or a function act with its owner's rights, or stop doing so.
    ActsAsOwner {
        object: Name,
        yes: bool,
    },
    Grants(Objects),
    Revokes {
        objects: Objects,
        roles: Vec<String>,
    },
    SetsSearchPath(Vec<String>),
}

#[derive(Clone, Debug)]
pub(super) struct Routine {
    pub name: Name,
    pub effects: Vec<Effect>,
    pub access: Access,
    pub definer: bool,
    pub returns: Returns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Returns {
    /// It cannot be called through the API.
    Trigger,
    /// Nothing, a truth value or a number.
    Little,
    Data,
}

/// What a view or a function touches, and whether it asks who is calling.
#[derive(Clone, Debug, Default)]
pub(super) struct Access {
    pub relations: Vec<Name>,
    pub checks_caller: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Objects {
    Named(Vec<Name>),
    Tables { schemas: Vec<String> },
    Routines { schemas: Vec<String> },
}

impl Effect {
    pub(super) fn refused(does: &str) -> Self {
        Self::Refused(does.into())
    }

    pub(super) fn loses(how: &str, table: Name) -> Self {
        Self::Loses { table, how: how.into() }
    }
}

//! The tools that work on the repository's files.

mod auto_fix_code;
mod create_or_update_file;
mod delete_file;
mod edit_file;
mod install_package;
mod list_files;
mod listing;
mod read_file;
mod replace;
mod scaffold_next_project;
mod search_code;
mod writing;

use crate::{Definition, Tool};

pub(crate) static TOOLS: [Definition; 9] = [
    Definition::of::<list_files::ListFiles>(),
    Definition::of::<search_code::SearchCode>(),
    Definition::of::<read_file::ReadFile>(),
    Definition::of::<scaffold_next_project::ScaffoldNextProject>(),
    Definition::of::<create_or_update_file::CreateOrUpdateFile>(),
    Definition::of::<edit_file::EditFile>(),
    Definition::of::<delete_file::DeleteFile>(),
    Definition::of::<install_package::InstallPackage>(),
    Definition::of::<auto_fix_code::AutoFixCode>(),
];

#[cfg(test)]
mod tests;

/// A program gives these the `sha` of its read, which our own models need not be told of.
pub const TAKE_A_SHA: [&str; 2] =
    [create_or_update_file::CreateOrUpdateFile::NAME, edit_file::EditFile::NAME];

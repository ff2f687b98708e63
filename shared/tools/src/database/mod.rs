//! The tools for the owner's database.

mod read_schema;
mod rehearsal;
mod run_migration;
mod upload_image;

pub(crate) use self::rehearsal::rehearse;
use crate::Definition;

pub(crate) static TOOLS: [Definition; 3] = [
    Definition::of::<read_schema::ReadSchema>(),
    Definition::of::<run_migration::RunMigration>(),
    Definition::of::<upload_image::UploadImage>(),
];

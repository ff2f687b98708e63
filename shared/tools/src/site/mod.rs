//! The tools that make and change a site on our scaffold.

mod evidence;
mod generate_image_assets;
mod generate_store_website;
mod generate_store_with_seo;
mod modify_store_section;
mod optimize_seo;
mod report;
mod update_store_design;

use crate::Definition;

pub(crate) static TOOLS: [Definition; 6] = [
    Definition::of::<generate_store_with_seo::GenerateStoreWithSeo>(),
    Definition::of::<generate_store_website::GenerateStoreWebsite>(),
    Definition::of::<modify_store_section::ModifyStoreSection>(),
    Definition::of::<update_store_design::UpdateStoreDesign>(),
    Definition::of::<generate_image_assets::GenerateImageAssets>(),
    Definition::of::<optimize_seo::OptimizeSeo>(),
];

#[cfg(test)]
mod tests;

//! Logos, icons and art that the model draws as SVG. Scripts and outside references are stripped.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use shopwright_protocol::{Result, Tree};

use super::{
    draft::{Draft, Outcome},
    style::ICON,
};
use crate::spec::{Problems, is_slug};

const MAX_ASSETS: usize = 12;
const MAX_BYTES: usize = 100_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asset {
    /// "logo" (the header's), "favicon", or any other name
    name: String,
    /// With a viewBox
    svg: String,
}

pub fn add_assets(tree: &Tree, assets: &[Asset]) -> Result<Outcome> {
    let mut draft = Draft::open(tree)?;
    let mut problems = Problems::default();
    problems.require(
        (1..=MAX_ASSETS).contains(&assets.len()),
        "assets",
        format_args!("give 1 to {MAX_ASSETS}"),
    );
    for (index, asset) in assets.iter().enumerate().take(MAX_ASSETS) {
        let name = asset.name.trim_end_matches(".svg");
        match sanitised(&asset.svg) {
            _ if !is_slug(name) => {
                problems.add(format_args!("assets[{index}].name"), "use a to z, digits and hyphens")
            }
            Ok(svg) => add(&mut draft, name, svg)?,
            Err(problem) => problems.add(format_args!("assets[{index}].svg"), problem),
        }
    }
    problems.finish()?;
    draft.finish()
}

fn add(draft: &mut Draft, name: &str, svg: String) -> Result<()> {
    let address = format!("/art/{name}.svg");
    let path = if name == "favicon" { ICON.to_owned() } else { format!("public{address}") };
    if !draft.may_replace(&path) {
        draft.note(format!("The earlier {path} was replaced."));
    }
    // From here on the file counts as the owner's, so a rebuild leaves it alone.
    draft.record(&path, None);
    draft.tree.write(path, svg);
    match name {
        "favicon" => {}
        "logo" => draft.set_site_value("logo", &json!(address))?,
        _ => draft.note(format!("To show it, set a section's or an item's image to {address}.")),
    }
    Ok(())
}

fn sanitised(svg: &str) -> Result<String, String> {
    if svg.len() > MAX_BYTES {
        return Err(format!("it is {} KB; keep it under {}", svg.len() / 1000, MAX_BYTES / 1000));
    }
    // The filter indents, so its output grows with the square of the depth.
    if shopwright_checks::html::parse(svg).is_none() {
        return Err("it is nested too deeply".into());
    }
    // Starting at the element drops a code fence, and any DOCTYPE with its entities.
    let element = svg.find("<svg").zip(svg.rfind('>')).and_then(|(start, end)| svg.get(start..=end));
    let element = element.ok_or("it must be one <svg> element")?;
    let opening_tag = element.split('>').next().unwrap_or_default();
    if !opening_tag.contains("viewBox") {
        return Err("give the <svg> a viewBox, so that it can scale".into());
    }
    let namespace =
        if opening_tag.contains("xmlns=") { "<svg" } else { "<svg xmlns=\"http://www.w3.org/2000/svg\"" };
    let mut clean = Vec::new();
    svg_hush::Filter::new().filter(element.replacen("<svg", namespace, 1).as_bytes(), &mut clean).map_err(
        |cause| match std::error::Error::source(&cause) {
            Some(detail) => format!("it is not well-formed XML: {detail}"),
            None => format!("it is not well-formed XML: {cause}"),
        },
    )?;
    Ok(String::from_utf8_lossy(&clean).into_owned())
}

//! A shop on the scaffold has one UI kit: its own components, on Tailwind and the design tokens.
//! Unstyled libraries such as Radix and Headless UI take the tokens, and are welcome.

use super::{Fault, Rule, Source, file_name, imports::is_in_package, jsonc};

const KITS: &[&str] = &[
    "@blueprintjs/core",
    "@carbon/react",
    "@chakra-ui",
    "@fluentui/react",
    "@fluentui/react-components",
    "@heroui",
    "@mantine/core",
    "@material-tailwind",
    "@material-ui",
    "@mui",
    "@nextui-org",
    "@radix-ui/themes",
    "@shopify/polaris",
    "antd",
    "bootstrap",
    "bulma",
    "daisyui",
    "flowbite",
    "flowbite-react",
    "grommet",
    "primereact",
    "react-bootstrap",
    "reactstrap",
    "rsuite",
    "semantic-ui-react",
];

pub(super) fn check(source: &Source) -> Vec<Fault> {
    let fault = |(offset, package): (usize, String)| {
        let kit = KITS.iter().find(|kit| is_in_package(&package, kit))?;
        let message = format!(
            "`{package}` is a second UI kit, which would ignore the shop's design. Remove it, and build this \
             from `components/ui` and Tailwind classes with the design tokens."
        );
        Some(Fault { rule: Rule::UiKit, offset, evidence: (*kit).to_owned(), message })
    };
    packages_named(source).into_iter().filter_map(fault).collect()
}

fn packages_named(source: &Source) -> Vec<(usize, String)> {
    let located = |name: &str| (source.text.find(name).unwrap_or(0), name.to_owned());
    if let Some(outline) = &source.outline {
        outline.imports.iter().map(|import| (import.offset, import.specifier.clone())).collect()
    } else if file_name(source.path) == "package.json" {
        let manifest = jsonc::parse(source.text).unwrap_or_default();
        let lists = ["dependencies", "devDependencies"].map(|list| manifest.get(list)?.as_object());
        lists.into_iter().flatten().flat_map(|list| list.keys()).map(|name| located(name)).collect()
    } else if source.extension() == "css" {
        let loads =
            source.text.lines().filter(|line| line.starts_with("@import") || line.starts_with("@plugin"));
        loads.filter_map(|line| line.split(['"', '\'']).nth(1)).map(located).collect()
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::tests::found;

    #[test]
    fn finds_a_kit_wherever_it_is_loaded() {
        for (path, text) in [
            ("a.tsx", "\nimport Button from '@mui/material/Button';"),
            ("a.tsx", "\nimport 'bootstrap/dist/css/bootstrap.css';"),
            ("package.json", "{\"dependencies\": {\n\"antd\": \"5\"}}"),
            ("app/globals.css", "@import 'tailwindcss';\n@plugin \"daisyui\";"),
        ] {
            let findings = found(Rule::UiKit, path, text);
            assert!(findings.len() == 1 && findings[0].starts_with(&format!("{path}:2:")), "{findings:?}");
        }
    }

    #[test]
    fn unstyled_libraries_and_like_names_pass() {
        let text = "import '@radix-ui/react-dialog'; import './bootstrap'; import 'bootstrap-icons';";
        assert_eq!(found(Rule::UiKit, "a.tsx", text), [""; 0]);
    }
}

//! Font pairs, and how headings are set in each. A site gets only the files that it uses.

use super::{Token, tokens};
use crate::spec::{Fonts, Script};

const LATIN_EXTENDED: &str =
    "U+0100-0130,U+0132-0151,U+0154-02BA,U+1E00-1E9F,U+1EF2-1EFF,U+20A0-20AB,U+20AD-20C0";
const ARABIC: &str = "U+0020,U+0600-06FF,U+0750-077F,U+0870-08FF,U+200C-200E,U+FB50-FDFF,U+FE70-FEFC";

#[derive(Clone, Copy)]
struct Family {
    /// The start of its files' names.
    name: &'static str,
    weights: &'static str,
    is_serif: bool,
}

const fn serif(name: &'static str, weights: &'static str) -> Family {
    Family { name, weights, is_serif: true }
}

const fn sans(name: &'static str, weights: &'static str) -> Family {
    Family { name, weights, is_serif: false }
}

const FIGTREE: Family = sans("figtree", "300 900");
const HANKEN: Family = sans("hanken-grotesk", "100 900");
const JOST: Family = sans("jost", "100 900");
const READEX: Family = sans("readex-pro", "160 700");

/// How headings are set.
#[derive(Clone, Copy)]
struct Voice {
    weight: u16,
    /// In em, as are the two below.
    tracking: f32,
    leading: f32,
    /// A generous average, by which giant headings are fitted to the page.
    letter_width: f32,
    /// Evens out faces that look small or large for their size.
    scale: f32,
    uppercase: bool,
}

const fn voice(weight: u16, tracking: f32, leading: f32, letter_width: f32, scale: f32) -> Voice {
    Voice { weight, tracking, leading, letter_width, scale, uppercase: false }
}

/// The heading and body families. The system's fonts need none.
fn latin_pair(fonts: Fonts) -> (Option<[Family; 2]>, Voice) {
    let (heading, body, voice) = match fonts {
        Fonts::Craft => (serif("fraunces", "100 900"), HANKEN, voice(340, -0.03, 1.04, 0.53, 1.0)),
        Fonts::Poster => {
            let shouting = Voice { uppercase: true, ..voice(400, 0.0, 1.02, 0.46, 1.18) };
            (sans("anton", "400"), sans("space-grotesk", "300 700"), shouting)
        }
        Fonts::Bistro => (serif("young-serif", "400"), FIGTREE, voice(400, -0.025, 1.06, 0.58, 0.94)),
        Fonts::Luxury => (serif("cormorant", "300 700"), JOST, voice(500, -0.015, 1.0, 0.48, 1.16)),
        Fonts::Calm => (serif("marcellus", "400"), FIGTREE, voice(400, -0.02, 1.08, 0.53, 0.98)),
        Fonts::Editorial => (serif("instrument-serif", "400"), HANKEN, voice(400, -0.015, 1.0, 0.42, 1.2)),
        Fonts::Modern => (HANKEN, HANKEN, voice(500, -0.04, 1.0, 0.52, 1.0)),
        Fonts::Playful => {
            (sans("bricolage-grotesque", "200 800"), FIGTREE, voice(750, -0.035, 1.0, 0.56, 1.02))
        }
        Fonts::System => return (None, voice(600, -0.025, 1.08, 0.62, 0.92)),
    };
    (Some([heading, body]), voice)
}

/// Arabic letters join and stack, so they are never tracked and need taller lines.
fn arabic_heading(fonts: Fonts) -> (Family, Voice) {
    match fonts {
        Fonts::Luxury | Fonts::Editorial => (serif("amiri", "400"), voice(400, 0.0, 1.45, 0.46, 1.06)),
        Fonts::Craft | Fonts::Calm | Fonts::Bistro => {
            (sans("el-messiri", "400 700"), voice(500, 0.0, 1.35, 0.54, 0.92))
        }
        Fonts::Poster | Fonts::Playful => (sans("reem-kufi", "400 700"), voice(600, 0.0, 1.35, 0.58, 0.96)),
        Fonts::Modern | Fonts::System => (READEX, voice(500, 0.0, 1.4, 0.6, 0.86)),
    }
}

/// One font file, as `next/font` loads it.
struct Face {
    /// "heading" or "body".
    role: &'static str,
    family: Family,
    subset: &'static str,
    /// The letters that it covers. With none, it is the role's main face.
    range: Option<&'static str>,
}

impl Face {
    fn file(&self) -> String {
        format!("{}-{}.woff2", self.family.name, self.subset)
    }

    fn constant(&self) -> String {
        format!("{}{}", self.role, if self.range.is_some() { "Extra" } else { "Latin" })
    }

    fn variable(&self) -> String {
        format!("--face-{}-{}", self.role, if self.range.is_some() { "extra" } else { "latin" })
    }

    fn declaration(&self, script: Script) -> String {
        let fallback = match (self.range, self.family.is_serif) {
            (Some(_), _) => "false",
            (None, true) => "\"Times New Roman\"",
            (None, false) => "\"Arial\"",
        };
        let is_needed_first = self.subset == if script == Script::Arabic { "arabic" } else { "latin" };
        let mut options = vec![
            format!("src: \"./fonts/{}\"", self.file()),
            format!("weight: \"{}\"", self.family.weights),
            format!("variable: \"{}\"", self.variable()),
            format!("adjustFontFallback: {fallback}"),
            format!("preload: {is_needed_first}"),
        ];
        options.extend(
            self.range
                .map(|range| format!("declarations: [{{ prop: \"unicode-range\", value: \"{range}\" }}]")),
        );
        format!("const {} = localFont({{\n  {},\n}});\n\n", self.constant(), options.join(",\n  "))
    }
}

pub(crate) struct Typography {
    faces: Vec<Face>,
    voice: Voice,
    script: Script,
}

impl Typography {
    pub(crate) fn new(fonts: Fonts, script: Script) -> Self {
        let (pair, latin_voice) = latin_pair(fonts);
        let (arabic, arabic_voice) = arabic_heading(fonts);
        let voice = match script {
            Script::Latin => latin_voice,
            Script::Arabic => arabic_voice,
            Script::Square => voice(latin_voice.weight, 0.0, 1.25, 1.02, 0.78),
            Script::Other => voice(latin_voice.weight, 0.0, 1.2, 0.66, 0.88),
        };
        let mut faces = Vec::new();
        for ((role, arabic), family) in
            [("heading", arabic), ("body", READEX)].into_iter().zip(pair.into_iter().flatten())
        {
            // The narrower face comes first: the main one brings a fallback that would claim every letter.
            faces.push(match script {
                Script::Arabic => Face { role, family: arabic, subset: "arabic", range: Some(ARABIC) },
                _ => Face { role, family, subset: "latin-ext", range: Some(LATIN_EXTENDED) },
            });
            faces.push(Face { role, family, subset: "latin", range: None });
        }
        Self { faces, voice, script }
    }

    pub(crate) fn files(&self) -> Vec<String> {
        self.faces.iter().map(Face::file).collect()
    }

    /// The text of `app/fonts.ts`.
    pub(crate) fn module(&self) -> String {
        if self.faces.is_empty() {
            return "// The site uses the visitor's own fonts.\nexport const fontVariables = \"\";\n".into();
        }
        let declarations: String = self.faces.iter().map(|face| face.declaration(self.script)).collect();
        let constants = self.faces.iter().map(Face::constant).collect::<Vec<_>>().join(", ");
        format!(
            "import localFont from \"next/font/local\";\n\n{declarations}\
             export const fontVariables = [{constants}].map((font) => font.variable).join(\" \");\n"
        )
    }

    pub(crate) fn tokens(&self) -> Vec<Token> {
        let Voice { weight, tracking, leading, letter_width, scale, uppercase } = self.voice;
        let is_latin = self.script == Script::Latin;
        tokens([
            ("--font-heading", &self.stack("heading")),
            ("--font-body", &self.stack("body")),
            ("--heading-weight", &weight.to_string()),
            ("--heading-tracking", &format!("{tracking}em")),
            ("--heading-leading", &leading.to_string()),
            ("--heading-case", if uppercase { "uppercase" } else { "none" }),
            ("--heading-scale", &scale.to_string()),
            ("--heading-letter-width", &letter_width.to_string()),
            ("--eyebrow-size", if is_latin { "0.75rem" } else { "0.9375rem" }),
            ("--eyebrow-tracking", if is_latin { "0.14em" } else { "0em" }),
        ])
    }

    fn stack(&self, role: &str) -> String {
        let faces = || self.faces.iter().filter(|face| face.role == role);
        let generic =
            if faces().any(|face| face.family.is_serif) { "serif" } else { "system-ui, sans-serif" };
        faces().map(|face| format!("var({}), ", face.variable())).chain([generic.to_owned()]).collect()
    }
}

fn main() {
    // The compiler tracks the embedded files, but would miss one that was added.
    for folder in ["scaffold", "templates", "fonts"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

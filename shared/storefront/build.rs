fn main() {
    // The compiler tracks the embedded files, but would miss one that was added.
    println!("cargo::rerun-if-changed=scaffold");
}

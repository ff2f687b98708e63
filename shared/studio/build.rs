fn main() {
    // A new bundle has files of new names, which the compiler would not know to look for.
    println!("cargo::rerun-if-changed=dist");
}

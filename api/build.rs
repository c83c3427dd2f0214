//! Rebuilds the binary when a file that is built into it is added or changed.

fn main() {
    for folder in ["migrations", "api/web", "docs/rules"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

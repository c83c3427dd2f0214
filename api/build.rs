//! Rebuilds the binary when a file that is built into it is added or changed, and tells it its
//! target, which names the build of Postgres to download.

fn main() {
    for folder in ["migrations", "api/web", "docs/rules"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rustc-env=TARGET={target}");
}

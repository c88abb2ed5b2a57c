//! The pages are built into the binary, so a new file among them must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=web");
}

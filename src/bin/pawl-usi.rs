//! `pawl usi` as a small program of its own, for GUIs that pass no arguments.

fn main() -> std::process::ExitCode {
    pawl::pawl_usi()
}

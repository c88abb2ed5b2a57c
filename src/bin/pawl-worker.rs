//! `pawl worker` as a small program of its own, for spare machines.

fn main() -> std::process::ExitCode {
    pawl::pawl_worker()
}

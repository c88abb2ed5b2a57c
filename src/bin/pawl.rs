//! `pawl`: every command.

fn main() -> std::process::ExitCode {
    pawl::pawl()
}

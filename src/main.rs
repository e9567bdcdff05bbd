//! The `misshape` command.

fn main() -> std::process::ExitCode {
    misshape::cli::main()
}

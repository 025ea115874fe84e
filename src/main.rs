fn main() -> std::process::ExitCode {
    callsheet::run()
}

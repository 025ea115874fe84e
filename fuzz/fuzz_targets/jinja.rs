#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| callsheet::fuzz::jinja::run(input));

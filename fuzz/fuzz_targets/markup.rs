#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| callsheet_fuzz::targets::markup::run(input));

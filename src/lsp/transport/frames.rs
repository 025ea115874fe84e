//! The base protocol: a `Content-Length` header, a blank line and a body.

use std::io::{self, BufRead, Read};

use serde::Serialize;

use super::repair::Refusal;

/// Four times the largest file, to allow for escapes.
pub const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 20;
const LENGTH: &str = "content-length:";

/// The next body; `None` at the end of input. Anything before a length header is skipped.
pub fn read(input: &mut impl BufRead) -> Option<Result<Vec<u8>, Refusal>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input
            .by_ref()
            .take(MAX_HEADER_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // The rest of a frame whose length was too small stands before the next header.
        match (line.rsplit_once(LENGTH), length) {
            (Some((_, digits)), _) => length = Some(digits.trim().parse::<u64>().ok()),
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    let Some(length) = length else {
        return Some(Err(Refusal::unreadable("Content-Length is not a number")));
    };
    let mut body = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        let limit = MAX_MESSAGE_BYTES >> 20;
        return Some(Err(Refusal::unreadable(&format!(
            "the message is larger than the limit of {limit} MiB"
        ))));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    body.read_to_end(&mut bytes).ok().filter(|&read| read as u64 == length)?;
    Some(Ok(bytes))
}

pub fn write(message: &impl Serialize) -> Vec<u8> {
    // Standard output is line-buffered, and would send a body with no line end in a second write.
    let body = serde_json::to_string(message).unwrap_or_default() + "\n";
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

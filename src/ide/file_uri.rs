//! Between `file:` URIs and paths, for every protocol.

use camino::{Utf8Path, Utf8PathBuf};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::project::{ProjectPath, paths};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for `untitled:`, `git:` and whatever else is no file.
pub fn path_of(uri: &str) -> Option<Utf8PathBuf> {
    let written = spelt_path(uri, cfg!(windows))?;
    let path = ProjectPath::new("".into(), written);
    path.is_absolute().then(|| path.into())
}

pub fn of(path: &Utf8Path) -> String {
    spelt_uri(path.as_str(), cfg!(windows))
}

fn spelt_path(uri: &str, windows: bool) -> Option<String> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = paths::percent_decoded(path);
    match path.as_bytes() {
        _ if !matches!(host, "" | "localhost") => {
            windows.then(|| format!("//{host}{path}").replace('/', "\\"))
        }
        [b'/', drive, b':', ..] if windows => {
            Some(format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]))
        }
        _ => Some(path.into_owned()),
    }
}

fn spelt_uri(path: &str, windows: bool) -> String {
    let path = if windows { path.replace('\\', "/") } else { path.to_owned() };
    let encoded = utf8_percent_encode(&path, NOT_IN_A_PATH).to_string();
    match path.strip_prefix("//") {
        Some(_) => format!("file:{encoded}"),
        None if windows => format!("file:///{}", encoded.replacen("%3A", ":", 1)),
        None => format!("file://{encoded}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_uris_name_one_path_however_they_are_spelt() {
        for uri in ["file:///c%3A/a%20b", "file:///C:/a%20b"] {
            assert_eq!(spelt_path(uri, true).unwrap(), "C:/a b");
        }
        assert_eq!(spelt_path("file://server/share/x", true).unwrap(), r"\\server\share\x");
        assert_eq!(spelt_uri("C:\\a b", true), "file:///C:/a%20b");
        assert_eq!(spelt_uri("\\\\server\\share\\x", true), "file://server/share/x");
    }

    #[test]
    fn other_schemes_are_no_files() {
        assert_eq!([path_of("untitled:/a.md"), path_of("git:/a/b.md?x")], [None, None]);
    }
}

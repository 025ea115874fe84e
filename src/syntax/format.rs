#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Yaml,
    Toml,
    Csv,
    Xml,
    Text,
}

impl Format {
    pub fn of(file_name: &str) -> Option<Self> {
        Some(match file_name.rsplit_once('.')?.1 {
            "md" | "markdown" | "MD" => Self::Markdown,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "csv" => Self::Csv,
            "xml" => Self::Xml,
            "txt" => Self::Text,
            _ => return None,
        })
    }
}

//! CSV with a span for every cell, as tools write it and as spreadsheets save it.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Span, encoding, lines};

/// Lines of one cell each that an export may put above the header.
const MAX_TITLES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The cell as written, without its quotes or padding.
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub header: Vec<Cell>,
    /// The rows that hold anything. They may be shorter or longer than the header.
    pub rows: Vec<Vec<Cell>>,
    /// A quote that opens a cell and never closes it.
    pub unclosed_quote: Option<Span>,
}

impl Table {
    pub fn parse(text: &str) -> Self {
        let mut offset = encoding::content_start(text);
        if text[offset..].starts_with("sep=") {
            offset = lines::line_at(text, offset).end;
        }
        let delimiter = delimiter(&text[offset..]);
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let mut buffer = vec![0; text.len() + 1];
        let (mut table, mut row) = (Self::default(), Vec::new());
        let (mut start, mut filled) = (offset, 0);
        loop {
            let (result, read, written) =
                reader.read_field(&text.as_bytes()[offset..], &mut buffer[filled..]);
            offset += read;
            filled += written;
            let record_end = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::OutputFull | ReadFieldResult::End => return table,
            };
            let raw = &text[start..offset - usize::from(!record_end)];
            row.push(table.cell(text, raw.trim(), &buffer[..filled]));
            (start, filled) = (offset, 0);
            if record_end {
                table.add(std::mem::take(&mut row));
            }
        }
    }

    fn cell(&mut self, text: &str, raw: &str, decoded: &[u8]) -> Cell {
        let mut content = raw;
        if let Some(quoted) = raw.strip_prefix('"') {
            // An open quote runs on to the next one, which then has text right after it.
            let quotes = quoted.matches('"').count();
            if quotes == 0 || (quoted.contains('\n') && (quotes % 2 == 0 || !quoted.ends_with('"')))
            {
                self.unclosed_quote.get_or_insert(Span::at(Span::of(text, raw).start, 1));
            }
            content = quoted.strip_suffix('"').unwrap_or(quoted).trim();
        }
        Cell { span: Span::of(text, content), text: String::from_utf8_lossy(decoded).trim().into() }
    }

    fn add(&mut self, row: Vec<Cell>) {
        let filled = |row: &[Cell]| row.iter().filter(|cell| !cell.text.is_empty()).count();
        let follows_titles = self.rows.len() < MAX_TITLES
            && self.rows.iter().chain([&self.header]).all(|above| filled(above) == 1);
        match filled(&row) {
            0 => {}
            _ if self.header.is_empty() && row[0].text.starts_with("# ") => {}
            _ if self.header.is_empty() => self.header = row,
            3.. if follows_titles => (self.header, self.rows) = (row, Vec::new()),
            _ => self.rows.push(row),
        }
    }

    /// The first cell of `row` that holds something and has no column.
    pub fn surplus<'a>(&self, row: &'a [Cell]) -> Option<&'a Cell> {
        row.iter().skip(self.header.len()).find(|cell| !cell.text.is_empty())
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell.text.eq_ignore_ascii_case(name))
    }

    /// A row's cell in the named column, unless it is empty.
    pub fn get<'a>(&self, row: &'a [Cell], name: &str) -> Option<&'a Cell> {
        row.get(self.column(name)?).filter(|cell| !cell.text.is_empty())
    }
}

/// Spreadsheets in many locales save with semicolons or tabs.
fn delimiter(text: &str) -> u8 {
    let header = text.lines().find(|line| line.matches([',', ';', '\t', '|']).count() > 1);
    let header = header.or(text.lines().next()).unwrap_or_default();
    let count = |delimiter: &u8| memchr::memchr_iter(*delimiter, header.as_bytes()).count();
    b"|\t;,".iter().copied().max_by_key(count).unwrap_or(b',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_variants_read_alike() {
        for text in [
            "a,b,c\n1,\"x, \"\"y\"\"\",3\n",
            "# Exported, by hand\nTitle\nSubtitle\na,b,c\n1,\"x, \"\"y\"\"\",3\n",
            "\u{feff}a;b;c\r\n;;\r\n1;\"x, \"\"y\"\"\";3",
            "sep=;\nTitle;;\n\nA ; B ; C\n1;\"x, \"\"y\"\"\"; 3 \n",
        ] {
            let table = Table::parse(text);
            assert_eq!(table.rows.len(), 1, "{text}");
            assert_eq!(table.get(&table.rows[0], "b").unwrap().text, "x, \"y\"");
            assert_eq!(&text[table.get(&table.rows[0], "c").unwrap().span], "3");
            assert_eq!(table.unclosed_quote, None);
        }
    }

    #[test]
    fn an_open_quote_is_found_where_it_opens() {
        assert_eq!(Table::parse("a,b\n1,\"x\n2,\"y\"\n").unclosed_quote, Some(Span::at(6, 1)));
    }
}

//! A file as rows under their headings, wherever in it those start.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use shopwright_protocol::{Error, Result};

use super::{
    columns::{Columns, Field},
    too_large,
};

/// How far down the headings may be, below titles and notes.
const HEADING_SEARCH_ROWS: usize = 50;
const MAX_ROWS: usize = 200_000;
const MAX_COLUMNS: usize = 1_000;
const MAX_CELLS: usize = 5_000_000;
const MAX_UNPACKED_BYTES: usize = 200 << 20;
/// Added as a last line. It stays a row of its own unless a quotation mark is left open.
const END_MARK: &str = "\u{1}";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cell {
    pub(super) text: String,
    /// A workbook's own number, which needs no reading.
    pub(super) number: Option<f64>,
}

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Sheet {
    /// `None` for a CSV file.
    pub(super) name: Option<String>,
    pub(super) columns: Columns,
    pub(super) rows: Vec<Row>,
}

/// The sheets that hold products.
pub(super) fn read(file: &[u8]) -> Result<Vec<Sheet>> {
    let tables = match file {
        [b'P', b'K', 3, 4, ..] => workbook(file)?,
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Err(unreadable("it is an old or password-protected Excel file"));
        }
        _ => vec![(None, csv(file)?)],
    };
    let closest = tables.iter().filter_map(|(_, rows)| best_headings(rows)).max_by_key(|(_, it)| it.known());
    if !closest.as_ref().is_some_and(|(_, columns)| columns.are_enough()) {
        return Err(no_headings(closest.map(|(_, columns)| columns)));
    }
    let below_headings = |(name, mut rows): (Option<String>, Vec<Row>)| {
        let (index, columns) = best_headings(&rows).filter(|(_, columns)| columns.are_enough())?;
        let headings = rows.drain(..=index).next_back()?;
        rows.retain(|row| row.cells != headings.cells);
        Some(columns.checked().map(|columns| Sheet { name, columns, rows }))
    };
    tables.into_iter().filter_map(below_headings).collect()
}

fn best_headings(rows: &[Row]) -> Option<(usize, Columns)> {
    let candidates = rows.iter().take(HEADING_SEARCH_ROWS).map(|row| Columns::from_headings(&row.cells));
    candidates.enumerate().rev().max_by_key(|(_, columns)| (columns.are_enough(), columns.known()))
}

fn csv(file: &[u8]) -> Result<Vec<Row>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    if is_malformed || text.contains('\0') {
        return Err(unreadable("it is not UTF-8 text"));
    }
    let text = format!("{}\n{END_MARK}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let known_headings = |delimiter: &u8| {
        let first_rows: Vec<Row> = csv_rows(&text, *delimiter).take(HEADING_SEARCH_ROWS).collect();
        best_headings(&first_rows).map(|(_, columns)| columns.known())
    };
    let delimiter = b"|\t;,".iter().copied().max_by_key(known_headings).unwrap_or(b',');
    let mut rows = Vec::new();
    let mut cells = 0;
    for row in csv_rows(&text, delimiter) {
        cells += row.cells.len();
        within_limits(rows.len(), cells)?;
        rows.push(row);
    }
    match rows.pop() {
        Some(last) if last.cells[0].text != END_MARK => Err(Error::invalid(
            "open_quote",
            format_args!("Line {}: a quotation mark is never closed", last.line),
        )
        .hint("Close or remove it, or export the file again in case it was cut short.")),
        _ => Ok(rows),
    }
}

fn csv_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // Valid text with rows of any length gives the reader nothing to fail on.
    let rows = reader.into_records().map_while(|record| record.ok()).filter_map(|record| {
        let position = record.position()?;
        let blank_lines_before =
            text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        let line = position.line() as usize + blank_lines_before.count();
        Some(Row { line, cells: record.iter().take(MAX_COLUMNS).map(text_cell).collect() })
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.text.is_empty()))
}

fn text_cell(text: &str) -> Cell {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}');
    Cell { text: text.trim_matches(is_blank).to_owned(), number: None }
}

/// Counts to just past the limit. The sizes that an archive declares may be missing, or untrue.
fn unpacked_bytes(file: &[u8]) -> io::Result<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file))?;
    (0..archive.len()).try_fold(0, |total, index| {
        let room = MAX_UNPACKED_BYTES as u64 + 1 - total;
        Ok(total + io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?)
    })
}

fn workbook(file: &[u8]) -> Result<Vec<(Option<String>, Vec<Row>)>> {
    let damaged = |_| unreadable("it is not an xlsx workbook, or it is damaged");
    if unpacked_bytes(file).map_err(|error| damaged(error.into()))? > MAX_UNPACKED_BYTES as u64 {
        return Err(too_large(format_args!("over {} MB once unpacked", MAX_UNPACKED_BYTES >> 20)));
    }
    let mut book = Xlsx::new(Cursor::new(file)).map_err(damaged)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);

    let (mut tables, mut cells) = (Vec::new(), 0);
    for sheet in sheets {
        // Cell by cell, since one stray value far down a sheet would make a grid of it enormous.
        let mut reader = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some(found) = reader.next_cell().map_err(damaged)? {
            let (line, column) = (found.get_position().0 as usize + 1, found.get_position().1 as usize);
            let cell = workbook_cell(found.get_value());
            if cell.text.is_empty() || column >= MAX_COLUMNS {
                continue;
            }
            let mut row = rows.pop_if(|row| row.line == line).unwrap_or(Row { line, cells: Vec::new() });
            cells += (column + 1).saturating_sub(row.cells.len()) + cell.text.len() / size_of::<Cell>();
            row.cells.resize(row.cells.len().max(column + 1), Cell::default());
            row.cells[column] = cell;
            rows.push(row);
            within_limits(rows.len(), cells)?;
        }
        tables.push((Some(sheet.name), rows));
    }
    Ok(tables)
}

fn workbook_cell(value: &DataRef) -> Cell {
    let number = |number: f64| Cell { text: number.to_string(), number: Some(number) };
    match value {
        DataRef::Int(whole) => number(*whole as f64),
        DataRef::Float(fraction) => number(*fraction),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text_cell(text),
        DataRef::SharedString(text) => text_cell(text),
        DataRef::Bool(flag) => text_cell(&flag.to_string()),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            text_cell(&format!("{year}-{month:02}-{day:02}"))
        }
        DataRef::Error(error) => text_cell(&error.to_string()),
        DataRef::Empty => Cell::default(),
    }
}

fn within_limits(rows: usize, cells: usize) -> Result<()> {
    if rows > MAX_ROWS || cells > MAX_CELLS {
        return Err(too_large(format_args!("over {MAX_ROWS} rows or {MAX_CELLS} cells")));
    }
    Ok(())
}

fn unreadable(why: &str) -> Error {
    Error::invalid("unreadable_import", format_args!("The file cannot be read: {why}")).hint(
        "Open it in your spreadsheet program, and save it as \"Excel Workbook (.xlsx)\" or \"CSV UTF-8\".",
    )
}

fn no_headings(closest: Option<Columns>) -> Error {
    let missing = match closest {
        Some(columns) if columns.has(Field::Name) => "no column of prices",
        Some(columns) if columns.has(Field::Price) => "no column of product names",
        _ => "no row of column headings",
    };
    Error::invalid("no_headings", format_args!("The file has {missing}")).hint(
        "Head the columns Name and Price, and if you like SKU, Variant, Description, Category, Stock and Image.",
    )
}

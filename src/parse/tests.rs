//! Random mazes, written in every dialect, read back the same: however the input is divided
//! into reads, and whether or not its rows are read in parallel.

use std::io::{self, Read, Write};
use std::sync::Arc;

use proptest::prelude::*;

use super::{DocumentReader, Options};
use crate::maze::{Cell, Grid, Maze};
use crate::testing::create_seeded_config;

/// Returns its bytes in reads of the given sizes.
struct ChunkedReader<'a>(&'a [u8], std::iter::Cycle<std::slice::Iter<'a, usize>>);

impl Read for ChunkedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(*self.1.next().unwrap());
        self.0.read(&mut buffer[..size])
    }
}

fn open_documents<'a>(input: impl Read + Send + 'a) -> DocumentReader<'a> {
    DocumentReader::new(input, None, &Options::default())
}

fn read_maze(documents: DocumentReader<'_>, options: &Options) -> Result<Maze, String> {
    documents.read_single(options).map(|reading| reading.maze).map_err(|error| error.to_string())
}

fn read_from_file(bytes: &[u8], options: &Options) -> Result<Maze, String> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    read_maze(DocumentReader::new(bytes, Some(Arc::new(file)), options), options)
}

/// A maze with its endpoints anywhere. `has_outer_wall` gives it a solid outer wall.
fn generate_mazes(has_outer_wall: bool) -> impl Strategy<Value = Maze> {
    let cols = prop_oneof![1..8_usize, 30..35_usize, 62..67_usize, 126..131_usize, 600..700_usize];
    let cells =
        (1..40_usize, cols).prop_filter("room for two endpoints", |(rows, cols)| rows * cols > 1);
    let cells = cells.prop_flat_map(|(rows, cols)| {
        (Just(cols), prop::collection::vec(any::<bool>(), rows * cols))
    });
    (cells, any::<[u32; 2]>()).prop_map(move |((cols, open), [first, second])| {
        let (border, start) = (usize::from(has_outer_wall), first as usize % open.len());
        let goal = (start + 1 + second as usize % (open.len() - 1)) % open.len();
        let (rows, mut inner) = (open.len() / cols, 0..);
        let is_inner = |cell: Cell| {
            cell.row.wrapping_sub(border) < rows && cell.col.wrapping_sub(border) < cols
        };
        let is_open = |cell| {
            is_inner(cell)
                && inner.next().is_some_and(|index| open[index] || index == start || index == goal)
        };
        let grid = Grid::from_fn(rows + 2 * border, cols + 2 * border, is_open).unwrap();
        let cell = |index: usize| Cell::new(index / cols + border, index % cols + border);
        Maze::new(grid, cell(start), vec![cell(goal)]).unwrap()
    })
}

/// The rows of a maze, in the symbols for wall, floor, start and goal.
fn format_rows(maze: &Maze, [wall, floor, start, goal]: [&str; 4], delimiter: &str) -> Vec<String> {
    let symbol = |cell: Cell| match cell {
        _ if cell == maze.start() => start,
        _ if maze.is_goal(cell) => goal,
        _ if maze.grid().is_open(cell) => floor,
        _ => wall,
    };
    let row = |row| {
        (0..maze.grid().cols())
            .map(|col| symbol(Cell::new(row, col)))
            .collect::<Vec<_>>()
            .join(delimiter)
    };
    (0..maze.grid().rows()).map(row).collect()
}

const DIGITS: [&str; 4] = ["1", "0", "5", "8"];
const NUMPY: [&str; 4] = ["np.int64(1)", "np.int64(0)", "np.int64(5)", "np.int64(8)"];
const HASHES: [&str; 4] = ["#", ".", "S", "E"];

/// Every way to write a maze that does not depend on its having an outer wall.
fn format_dialects(maze: &Maze) -> Vec<String> {
    let wrap = |rows: Vec<String>, before: &str, after: &str| {
        rows.iter().map(|row| format!("{before}{row}{after}")).collect::<Vec<_>>()
    };
    let mut texts = Vec::new();
    let legends = [
        DIGITS,
        ["1", "0", "2", "3"],
        HASHES,
        ["█", "_", "A", "B"],
        ["x", "o", "s", "g"],
        ["*", "0", "S", "F"],
        ["%", "-", "S", "T"],
        ["⬛", "⬜", "S", "E"],
        ["1", "0", "P", "E"],
    ];
    for legend in legends {
        texts.extend(
            ["", " ", ",", "\t", ", ", ";", "  "]
                .map(|delimiter| format_rows(maze, legend, delimiter).join("\n")),
        );
    }
    for legend in [
        ["-1", "0", "5", "8"],
        ["1.0", "0.0", "5.0", "8.0"],
        ["1.00e+00", "0.00e+00", "5.00e+00", "8.00e+00"],
        ["\"1\"", "\"0\"", "\"5\"", "\"8\""],
    ] {
        texts.extend(
            [" ", ",", " ; "].map(|delimiter| format_rows(maze, legend, delimiter).join("\n")),
        );
    }
    texts.extend([
        wrap(format_rows(maze, DIGITS, ","), "", ",").join("\n"),
        wrap(format_rows(maze, DIGITS, " "), "  ", " ").join("\n\n"),
        format!(
            "A maze\n{} {}\n{}",
            maze.grid().rows(),
            maze.grid().cols(),
            format_rows(maze, DIGITS, " ").join("\n")
        ),
        format!(
            "{}\n{}\nThe end",
            if maze.grid().cols() > 1 { "P1" } else { "" },
            format_rows(maze, HASHES, " ").join("\n")
        ),
        format!("[{}]", wrap(format_rows(maze, NUMPY, ", "), "[", "]").join(", ")),
        format!("```text\n{}\n```", format_rows(maze, HASHES, "").join("\n")),
        format!("[{}]", wrap(format_rows(maze, DIGITS, ","), "[", "]").join(",")),
        format!("[{}]", wrap(format_rows(maze, DIGITS, " "), "[", "]").join("\n ")),
        format!(
            "int maze[][9] = {{\n{}\n}};",
            wrap(format_rows(maze, DIGITS, ",\n"), "  {", "}").join(", // row\n")
        ),
        format!("maze = [\n{}\n]", wrap(format_rows(maze, HASHES, ""), "    \"", "\",").join("\n")),
        serde_json::json!({ "maze": format_rows(maze, HASHES, "") }).to_string(),
        format!("{:#}", serde_json::json!({ "maze": format_rows(maze, DIGITS, " ").join("\n") })),
    ]);
    texts
}

fn format_with_blank_floor(maze: &Maze) -> Vec<String> {
    let rows = |delimiter| format_rows(maze, ["#", " ", "S", "E"], delimiter);
    let indented = |indent: &str| {
        rows("").iter().map(|row| format!("{indent}{row}  ")).collect::<Vec<_>>().join("\n")
    };
    vec![
        rows("").join("\n"),
        rows("").join("\n\n"),
        rows(" ").join("\n"),
        rows(",").join("\n"),
        format_rows(maze, ["1", " ", "S", "E"], "").join("\n"),
        format_rows(maze, ["1", "", "5", "8"], ",").join("\n"),
        indented("   "),
        indented("\t"),
    ]
}

/// The text as various systems save it.
fn encode_text(text: &str, encoding: usize) -> Vec<u8> {
    match encoding {
        0 => text.into(),
        1 => format!("{text}\n").into(),
        2 => format!("{text}\n\n").replace('\n', "\r\n").into(),
        3 => text.replace('\n', "\r").into(),
        4 => format!("\u{feff}{text}\n").into(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

fn generate_damaged_grids() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec(
        (any::<usize>(), prop::sample::select(b"01 \n\r,#.S8-\"[]{}x\xe2".as_slice()), 0..3),
        0..4,
    );
    (generate_mazes(true), any::<usize>(), 0..5_usize, edits).prop_map(
        |(maze, dialect, encoding, edits)| {
            let texts = [format_dialects(&maze), format_with_blank_floor(&maze)].concat();
            let mut bytes = encode_text(&texts[dialect % texts.len()], encoding);
            for (index, byte, kind) in edits {
                let index = index % bytes.len();
                bytes.splice(index..index + usize::from(kind > 0), (kind < 2).then_some(byte));
            }
            bytes
        },
    )
}

fn assert_reads_as(maze: &Maze, texts: &[String], encoding: usize, read_sizes: &[usize]) {
    for text in texts {
        let (bytes, options) = (encode_text(text, encoding), &Options::default());
        let read =
            read_maze(open_documents(ChunkedReader(&bytes, read_sizes.iter().cycle())), options);
        assert!(read.as_ref() == Ok(maze), "{:?}\n{text}", read.err());
        assert!(read_from_file(&bytes, options).as_ref() == Ok(maze), "{text}");
    }
}

fn generate_read_sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![1..4_usize, 1..200_usize, Just(1 << 20)], 1..4)
}

proptest! {
    #![proptest_config(create_seeded_config(48))]

    #[test]
    fn every_dialect_reads_back(maze in generate_mazes(false), encoding in 0..6_usize, read_sizes in generate_read_sizes()) {
        // In a grid that shows no floor symbol, spaces are floor.
        prop_assume!(maze.grid().open_tiles().count_ones() > 2);
        // A first row of `2 3` may be a size line, which is rejected as ambiguous.
        prop_assume!(maze.grid().cols() != 2 || maze.start().row + maze.goals().next().unwrap().row > 0);
        assert_reads_as(&maze, &format_dialects(&maze), encoding, &read_sizes);
    }

    #[test]
    fn grids_with_a_floor_of_spaces_read_back(maze in generate_mazes(true), encoding in 0..6_usize, read_sizes in generate_read_sizes()) {
        assert_reads_as(&maze, &format_with_blank_floor(&maze), encoding, &read_sizes);
    }

    #[test]
    fn blank_rows_and_columns_at_an_open_edge_are_floor(maze in generate_mazes(false), delimiter in ",?") {
        let (open, last) = (maze.grid().open_tiles(), Cell::new(maze.grid().rows() - 1, maze.grid().cols() - 1));
        // A blank edge is margin only beside an outer wall, and a narrow grid may look separated.
        prop_assume!(last.row > 3 && last.col > 20 && 2 * open.count_ones() > last.row * last.col);
        let is_open = |index: Cell| index.row * index.col == 0 || open.get(Cell::new(index.row - 1, index.col - 1)) || index.col > last.col + 1;
        let shift = |index: Cell| Cell::new(index.row + 1, index.col + 1);
        let goal = maze.goals().map(shift).next().unwrap();
        let wider = Maze::from_fn(last.row + 2, last.col + 4, shift(maze.start()), goal, is_open).unwrap();
        assert_reads_as(&wider, &[format_rows(&wider, ["#", " ", "S", "E"], &delimiter).join("\n")], 1, &[99]);
    }

    #[test]
    fn pandas_frames_read_back(maze in generate_mazes(false)) {
        prop_assume!(maze.grid().cols() > 2);
        let frame = |corner: &str, delimiter: &str| {
            let header = (0..maze.grid().cols()).map(|col| format!("{delimiter}{col}")).collect::<String>();
            let rows = format_rows(&maze, DIGITS, delimiter).into_iter().enumerate();
            rows.fold(corner.to_owned() + &header, |text, (row, cells)| format!("{text}\n{row}{delimiter}{cells}"))
        };
        let bare = frame("", ",").lines().map(|line| line.split_once(',').unwrap().1).collect::<Vec<_>>().join("\n");
        assert_reads_as(&maze, &[frame("", ","), frame(" ", "  "), bare], 1, &[99]);
    }

    #[test]
    fn several_mazes_in_one_file_read_back(mazes in prop::collection::vec(generate_mazes(true), 2..5), legend in prop::sample::select(&[DIGITS, HASHES])) {
        let size = |maze: &Maze| format!("{} {}\n", maze.grid().rows(), maze.grid().cols());
        let file = |above: &dyn Fn(&Maze) -> String| -> String {
            mazes.iter().map(|maze| above(maze) + &format_rows(maze, legend, " ").join("\n") + "\n").collect()
        };
        for text in [file(&|_| "\n".into()), file(&|_| "Next level\n".into()), file(&size), format!("{}\n{}0 0", mazes.len(), file(&size))] {
            let mut read = Vec::new();
            super::read_each(text.as_bytes(), &Options::default(), |reading| read.push(reading.map(|reading| reading.maze).map_err(|error| error.to_string())));
            prop_assert!(read.iter().map(Result::as_ref).eq(mazes.iter().map(Ok)), "{:?}\n{text}", read.iter().find(|maze| maze.is_err()));
        }
    }

    #[test]
    fn moving_ai_maps_read_back(maze in generate_mazes(false), wall in "[@OTW]", floor in "[.GS]") {
        let (rows, cols) = (maze.grid().rows(), maze.grid().cols());
        let body = format_rows(&maze, [&wall, ".", &floor, &floor], "").join("\n");
        let end = |cell: Cell| cell.to_string().parse().ok();
        let options = Options { starts: Vec::from_iter(end(maze.start())), goals: maze.goals().filter_map(end).collect(), ..Options::default() };
        let text = format!("type octile\nheight {rows}\nwidth {cols}\nmap\n{body}\n");
        prop_assert_eq!(super::read(text.as_bytes(), &options).unwrap(), maze);
    }

    #[test]
    fn line_art_reads_back(rows in 1..9_usize, cols in 2..70_usize, line_spacing in 2..6_usize, post in "[+o]", seed: u64) {
        let algorithm = crate::generate::Algorithm::Wilson { loops: 0.2 };
        let tiles = crate::generate::Recipe::new(2 * rows + 3, 2 * cols + 1, algorithm).unwrap().make(seed).unwrap();
        let draw = |(row, line): (usize, &String)| -> String {
            let tile = |(col, symbol): (usize, char)| match (row % 2, col % 2, symbol) {
                (0, 0, _) => post.clone(),
                (0, _, '#') => "-".repeat(line_spacing - 1),
                (_, 0, '#') => "|".into(),
                _ => format!("{symbol:^0$}", if col % 2 == 0 { 1 } else { line_spacing - 1 }),
            };
            line.chars().enumerate().map(tile).chain(["\n".into()]).collect()
        };
        let text: String = format_rows(&tiles, ["#", " ", "S", "G"], "").iter().enumerate().map(draw).collect();
        let maze: Maze = text.parse().unwrap();
        prop_assert_eq!(maze.grid().open_tiles(), tiles.grid().open_tiles());
        prop_assert_eq!((maze.start(), maze.goals().collect()), (Cell::new(0, 0), vec![Cell::new(rows, cols - 1)]));
    }
}

proptest! {
    #![proptest_config(create_seeded_config(600))]

    #[test]
    fn damaged_input_gives_the_same_result_however_it_is_read(bytes in generate_damaged_grids(), read_sizes in generate_read_sizes(), max_cells in 500..9000_u64) {
        let options = &Options { max_cells, ..Options::default() };
        let expected = read_maze(open_documents(&bytes[..]), options);
        prop_assert_eq!(&read_from_file(&bytes, options), &expected);
                    prop_assert_eq!(&read_maze(open_documents(ChunkedReader(&bytes, read_sizes.iter().cycle())), options), &expected);
    }

    #[test]
    fn arbitrary_bytes_give_a_maze_or_a_printable_message(bytes in prop_oneof![
        prop::collection::vec(any::<u8>(), 0..80),
        r#"[-01258 ,;\n\t#.SE+|o\[\]{}"'█=]{0,60}"#.prop_map(String::into_bytes),
    ]) {
        match super::read(&bytes[..], &Options::default()) {
            Ok(maze) => prop_assert!(maze.grid().is_open(maze.start())),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}

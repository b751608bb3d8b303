//! Random mazes in random dialects: detection is right or fails, and can be stated as settings.

use std::io::Read;

use maze_bfs::generate::Rng;
use maze_bfs::parse::{self, Options, Reading};
use maze_bfs::{Cell, Maze};

const CASE_COUNT: u64 = 1500;

/// Wall, floor, start and goal.
const LEGENDS: [[&str; 4]; 10] = [
    ["1", "0", "5", "8"],
    ["1", "0", "S", "E"],
    ["1", "0", "2", "3"],
    ["-1", "0", "5", "8"],
    ["#", ".", "S", "E"],
    ["#", " ", "A", "B"],
    ["█", " ", "S", "G"],
    ["*", " ", "s", "e"],
    ["X", ".", "S", "F"],
    ["%", "-", "S", "T"],
];

fn choose<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.random_index(options.len())]
}

/// A maze with an outer wall, a floor in each row and column inside it, and two endpoints.
fn generate_maze(rng: &mut Rng) -> Maze {
    let (rows, cols) = (5 + rng.random_index(8), choose(rng, &[5, 6, 7, 9, 12, 33, 70]));
    let start = Cell::new(1 + rng.random_index(rows - 3), 1);
    let goal = Cell::new(rows - 2, 2 + rng.random_index(cols - 3));
    let is_open = |cell: Cell| {
        let is_inside = (1..rows - 1).contains(&cell.row) && (1..cols - 1).contains(&cell.col);
        is_inside && ([start, goal].contains(&cell) || cell.row == 1 || rng.random_index(3) > 0)
    };
    Maze::from_fn(rows, cols, start, goal, is_open).unwrap()
}

#[derive(Debug)]
struct Dialect {
    legend: [&'static str; 4],
    delimiter: &'static str,
    /// The text before and after each row.
    row_affixes: (&'static str, &'static str),
    header: &'static str,
    footer: &'static str,
    line_ending: &'static str,
}

impl Dialect {
    fn generate(rng: &mut Rng) -> Self {
        let legend = choose(rng, &LEGENDS);
        let delimiters: &[&str] = match legend {
            ["-1", ..] => &[" ", ",", ", ", "\t"],
            [_, " ", ..] => &["", "", " ", ","],
            _ => &["", " ", ",", ", ", ";", "\t", "  ", "|"],
        };
        let delimiter = choose(rng, delimiters);
        let is_literal = legend[0] == "1" && delimiter.starts_with(',') && rng.random_index(2) == 0;
        let (header, footer, row_affixes) = match is_literal {
            true => ("maze = [\n", "]\n", ("  [", "],")),
            false => (
                choose(rng, &["", "", "\n", "My first maze\n", "SIZE\n", "```\n"]),
                choose(rng, &["", "", "\n", "Good luck to you all!\n"]),
                choose(rng, &[("", ""), ("", ""), ("   ", ""), ("", " "), ("\"", "\"")]),
            ),
        };
        let line_ending = choose(rng, &["\n", "\n", "\r\n", "\n\n"]);
        Self { legend, delimiter, row_affixes, header, footer, line_ending }
    }

    fn to_symbols(&self, maze: &Maze) -> Vec<Vec<&'static str>> {
        let [wall, floor, start, goal] = self.legend;
        let get_symbol = |cell: Cell| match cell {
            _ if cell == maze.start() => start,
            _ if maze.is_goal(cell) => goal,
            _ if maze.grid().is_open(cell) => floor,
            _ => wall,
        };
        let get_row =
            |row| (0..maze.grid().cols()).map(|col| get_symbol(Cell::new(row, col))).collect();
        (0..maze.grid().rows()).map(get_row).collect()
    }

    fn format(&self, maze: &Maze, rows: &[Vec<&str>]) -> String {
        let size = format!("{} {}", maze.grid().rows(), maze.grid().cols());
        let (prefix, suffix) = self.row_affixes;
        let format_row = |row: &Vec<&str>| {
            format!("{prefix}{}{suffix}{}", row.join(self.delimiter), self.line_ending)
        };
        self.header.replace("SIZE", &size)
            + &rows.iter().map(format_row).collect::<String>()
            + self.footer
    }
}

fn read(text: &str, options: &Options) -> Result<Reading, parse::Error> {
    parse::DocumentReader::new(text.as_bytes(), None, options).read_single(options)
}

/// Calls `check` with a seeded sequence of mazes and dialects.
fn for_each_case(mut check: impl FnMut(&mut Rng, &Maze, &Dialect)) {
    for seed in 0..CASE_COUNT {
        let mut rng = Rng::new(seed);
        let (maze, dialect) = (generate_maze(&mut rng), Dialect::generate(&mut rng));
        check(&mut rng, &maze, &dialect);
    }
}

#[test]
fn an_intact_maze_is_read_and_its_settings_read_it_strictly() {
    for_each_case(|_, maze, dialect| {
        let text = dialect.format(maze, &dialect.to_symbols(maze));
        let options = Options { describe: true, ..Options::default() };
        let reading = read(&text, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(reading.maze == *maze, "{text}");
        assert!(read(&text, &Options::default()).unwrap().maze == *maze, "{text}");

        let settings = reading.to_settings(&options).unwrap();
        let mut strict = Options { strict: true, ..Options::default() };
        settings.iter().for_each(|setting| setting.apply(&mut strict));
        let strict_maze = read(&text, &strict).map(|reading| reading.maze);
        assert!(
            strict_maze.as_ref().ok() == Some(maze),
            "{:?}\n{settings:?}\n{text}",
            strict_maze.err()
        );
    });
}

#[test]
fn a_damaged_maze_is_read_correctly_or_rejected() {
    let (mut rejected_count, mut misread_texts) = (0, String::new());
    for_each_case(|rng, maze, dialect| {
        let mut rows = dialect.to_symbols(maze);
        let any_row = rng.random_index(rows.len());
        let row = choose(rng, &[0, rows.len() - 1, any_row]);
        let col = rng.random_index(rows[row].len());
        match rng.random_index(3) {
            0 => rows[row][col] = choose(rng, &["q", "l", "7", "?"]),
            1 => rows[row][col] = choose(rng, &["null", "NaN", "#N/A", "oops"]),
            // Where blanks are floor, a short row is a valid row of another maze.
            _ if dialect.legend[1] == " " => return,
            _ => _ = rows[row].remove(col),
        }
        let text = dialect.format(maze, &rows);
        match read(&text, &Options::default()) {
            // A damaged marker may leave a valid maze in which the typo is the marker.
            Ok(reading) if reading.maze.grid() == maze.grid() => {}
            Ok(_) => misread_texts += &format!("{text:?}\n"),
            Err(_) => rejected_count += 1,
        }
    });
    assert!(misread_texts.is_empty(), "{misread_texts}");
    assert!(rejected_count > CASE_COUNT / 2);
}

/// Returns at most `.1` bytes from each read, as a pipe may.
struct ShortReader<'a>(&'a [u8], usize);

impl Read for ShortReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn a_stream_gives_the_same_mazes_wherever_it_is_cut() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let plain = |rng: &mut Rng| Dialect {
            legend: choose(rng, &[LEGENDS[0], LEGENDS[4], LEGENDS[1], LEGENDS[5]]),
            delimiter: choose(rng, &["", " ", ","]),
            row_affixes: ("", ""),
            header: "",
            footer: "\n",
            line_ending: "\n",
        };
        let dialect = plain(&mut rng);
        let mazes: Vec<Maze> = (0..100).map(|_| generate_maze(&mut rng)).collect();
        let damaged_index = rng.random_index(mazes.len());
        let format_maze = |(index, maze): (usize, &Maze)| {
            let mut rows = dialect.to_symbols(maze);
            if index == damaged_index {
                rows[0][1] = "?";
            }
            dialect.format(maze, &rows)
        };
        let text: String = mazes.iter().enumerate().map(format_maze).collect();
        let damaged_line = 1 + text.lines().position(|line| line.contains('?')).unwrap();
        let mut expected: Vec<_> = mazes.into_iter().map(Ok).collect();
        expected[damaged_index] = Err(Some(damaged_line));

        for read_size in [7, 300, 5000, usize::MAX] {
            let mut results = Vec::new();
            parse::read_each(
                ShortReader(text.as_bytes(), read_size),
                &Options::default(),
                |reading| {
                    results.push(
                        reading
                            .map(|it| it.maze)
                            .map_err(|error| error.location().map(|it| it.line)),
                    );
                },
            );
            let mismatch =
                results.iter().zip(&expected).find(|(result, expected)| result != expected);
            assert_eq!(
                (mismatch, results.len()),
                (None, expected.len()),
                "{dialect:?}, reads of {read_size} bytes"
            );
        }
    }
}

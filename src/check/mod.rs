//! Grades answers. Every shortest path is correct, however it breaks ties.
//!
//! ```
//! use maze_bfs::Maze;
//! use maze_bfs::check::Grader;
//!
//! let maze: Maze = "5 0\n0 8".parse()?;
//! let grader = Grader::new(&maze)?;
//! assert_eq!(grader.grade("down, right").name(), "optimal");
//! assert_eq!(grader.grade("Let me see.\n<answer>(0,1) (1,1)</answer>").name(), "optimal");
//! assert_eq!(grader.grade("RR").to_string(), "invalid: move 2 to 0,2 goes off the grid");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A response passes through four steps, of which only the last knows the maze:
//!
//! ```text
//! response → extract → text → lexer → tokens → parser → Answer → validator → Verdict
//! ```

mod answer;
mod answer_reader;
mod extract;
mod grader;
mod keywords;
mod lexer;
mod parser;
mod validator;
mod verdict;

pub use answer_reader::AnswerReader;
pub use grader::{Grader, Rules, Trace};
pub use verdict::{InvalidReason, UnreadableReason, Verdict};

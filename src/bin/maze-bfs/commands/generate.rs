//! `maze-bfs generate`.

use std::collections::HashSet;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use maze_bfs::generate::{Algorithm, Ends, GenerateError, Recipe, Request, Rng, nth_seed};
use maze_bfs::print::grid::Items;
use maze_bfs::{Maze, OutOfMemory};
use serde::Serialize;

use crate::args::read::LimitArgs;
use crate::batch::{self, JobSource};
use crate::exit_status::ExitStatus;
use crate::output::ResultWriter;
use crate::output::maze_writer::{MazeWriter, MazeWriterArgs};
use crate::streams::open_streams;
use crate::{message, progress};

const DEFAULT_DENSITY: f64 = 0.3;
/// The fixed cost of generating and writing a maze, in cells.
const JOB_OVERHEAD: usize = 128;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub(crate) struct Args {
    /// The size in cells, walls included
    #[arg(long, value_name = "ROWSxCOLS", default_value = "21x21", value_parser = parse_size)]
    size: (usize, usize),

    /// backtracker (default), prim, wilson or scatter
    ///
    /// backtracker has long winding corridors, prim has many short dead ends, wilson makes every
    /// perfect maze equally likely, and scatter places independent random obstacles.
    #[arg(
        long,
        value_name = "NAME",
        default_value = "backtracker",
        hide_possible_values = true,
        hide_default_value = true
    )]
    algorithm: AlgorithmName,

    /// The fraction of inner walls to open [default: 0]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    loops: Option<f64>,

    /// The fraction of walls in scatter [default: 0.3]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    density: Option<f64>,

    /// The same seed gives the same mazes everywhere
    ///
    /// Without it, a random seed is used and printed on stderr.
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,

    /// The number of mazes
    #[arg(short = 'n', long, default_value_t = 1)]
    count: u64,

    /// corners (default), random or farthest
    #[arg(
        long,
        value_name = "WHERE",
        default_value = "corners",
        hide_possible_values = true,
        hide_default_value = true
    )]
    ends: Ends,

    /// The minimum steps of the shortest path
    #[arg(long, value_name = "STEPS")]
    min_steps: Option<usize>,

    /// The maximum steps of the shortest path
    #[arg(long, value_name = "STEPS")]
    max_steps: Option<usize>,

    /// The fraction of mazes to make unsolvable
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    unsolvable: Option<f64>,

    /// Generate no duplicates
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    writer: MazeWriterArgs,

    #[command(flatten)]
    limit: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  maze-bfs generate --size 21x39 --algorithm wilson --seed 7
  maze-bfs generate --seed 1 -n 1000 -o mazes.jsonl";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum AlgorithmName {
    Backtracker,
    Prim,
    Wilson,
    Scatter,
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    rows.parse().ok().zip(columns.parse().ok()).ok_or("expected ROWSxCOLS, as in 21x41")
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    let fraction = text.parse().ok().filter(|fraction| (0.0..=1.0).contains(fraction));
    fraction.ok_or("expected a fraction from 0 to 1, such as 0.25")
}

impl Args {
    fn create_recipe(&self) -> Result<Recipe> {
        let is_scatter = self.algorithm == AlgorithmName::Scatter;
        ensure!(
            is_scatter || self.density.is_none(),
            "--density requires --algorithm scatter; add that, or use --loops"
        );
        ensure!(
            !is_scatter || self.loops.is_none(),
            "--loops does not apply to --algorithm scatter; use --density"
        );
        let loops = self.loops.unwrap_or(0.0);
        let algorithm = match self.algorithm {
            AlgorithmName::Backtracker => Algorithm::Backtracker { loops },
            AlgorithmName::Prim => Algorithm::Prim { loops },
            AlgorithmName::Wilson => Algorithm::Wilson { loops },
            AlgorithmName::Scatter => {
                Algorithm::Scatter { density: self.density.unwrap_or(DEFAULT_DENSITY) }
            }
        };
        let recipe = Recipe::new(self.size.0, self.size.1, algorithm)?;
        let (cell_count, max_cells) = (recipe.cell_count(), self.limit.max_cells);
        ensure!(
            cell_count as u64 <= max_cells,
            "the maze would have {cell_count} cells, but the limit is {max_cells}; raise it with --max-cells"
        );
        Ok(recipe)
    }

    /// Returns the allowed step counts in cells, of which a move between rooms crosses two.
    fn resolve_step_range(&self, counts_rooms: bool) -> Result<RangeInclusive<usize>> {
        let (min, max) = (self.min_steps.unwrap_or(0), self.max_steps.unwrap_or(usize::MAX));
        ensure!(min <= max, "--min-steps {min} is greater than --max-steps {max}");
        ensure!(max > 0, "the start is never the goal, so --max-steps must be at least 1");
        ensure!(
            max > 1 || self.unsolvable.is_none(),
            "--unsolvable needs a cell between the endpoints, so --max-steps must be at least 2"
        );
        let cells_per_step = if counts_rooms { 2 } else { 1 };
        Ok(min.saturating_mul(cells_per_step)..=max.saturating_mul(cells_per_step))
    }
}

pub(crate) fn run(args: &Args) -> Result<ExitStatus> {
    let recipe = args.create_recipe()?;
    let writer = MazeWriter::new(&args.writer)?;
    let (format, ends_in_rooms) = (writer.format, writer.writes_rooms());
    let steps = args.resolve_step_range(ends_in_rooms)?;
    ensure!(
        !format.has_single_result() || args.count == 1,
        "the {format} format holds one maze; omit -n, or use --format json"
    );
    ensure!(
        !ends_in_rooms || args.algorithm != AlgorithmName::Scatter,
        "a scatter maze has no rooms; choose another algorithm, or a format of cells"
    );
    let output = open_streams(&[], &args.writer.output, format, false)?;
    let seed = args.seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) >> 32;
        message::print_note(format!("generated with --seed {seed}"));
        seed
    });

    let size = format!("{}x{}", args.size.0, args.size.1);
    let run_job = |job: GenerateJob, out: &mut ResultWriter<'_>| {
        let result = job.result.unwrap_or_else(|| job.request.make(job.seed, |_| true));
        let (maze, seed) = result.map_err(add_generate_hint)?;
        let metadata = GeneratorMetadata {
            algorithm: recipe.algorithm(),
            size: &size,
            ends: Some(args.ends).filter(|&ends| ends != Ends::Corners),
            min_steps: args.min_steps,
            max_steps: args.max_steps,
            unsolvable: args.unsolvable.map(|_| job.request.is_unsolvable.into()),
            seed,
            id: job.index,
        };
        writer.write_maze(out, &maze, metadata, Items::default())
    };
    let jobs = MazeBatch {
        request: Request { ends: args.ends, ends_in_rooms, steps, ..Request::new(recipe) },
        seed,
        indices: 0..args.count,
        unsolvable_count: (args.unsolvable.unwrap_or(0.0) * args.count as f64).round() as usize,
        unsolvable_rng: Rng::new(seed.rotate_left(32)),
        maze_hashes: args.unique.then(HashSet::new),
    };
    progress::track_items(args.count);
    batch::run_batch(jobs, output, |job, out| {
        let result = run_job(job, out).inspect_err(|_| out.stop_batch());
        out.finish_item(result);
    })
}

fn add_generate_hint(error: GenerateError) -> anyhow::Error {
    match error {
        GenerateError::StepsOutOfRange { .. } => {
            anyhow!("{error}; change --min-steps, --max-steps, --size or --ends")
        }
        GenerateError::OnlyDuplicates { .. } => {
            anyhow!("{error}; lower -n, raise --size, or omit --unique")
        }
        error => error.into(),
    }
}

/// The keys of a generated record. As options, all except `id` reproduce its maze.
#[derive(Serialize)]
struct GeneratorMetadata<'a> {
    #[serde(flatten)]
    algorithm: Algorithm,
    size: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    ends: Option<Ends>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsolvable: Option<u8>,
    seed: u64,
    id: u64,
}

/// One maze to generate.
struct GenerateJob {
    index: u64,
    seed: u64,
    request: Request,
    /// A unique maze depends on all earlier ones, so it is generated when its job is created.
    result: Option<Result<(Maze, u64), GenerateError>>,
}

/// The remaining jobs of a run, in order.
struct MazeBatch {
    request: Request,
    seed: u64,
    indices: Range<u64>,
    /// How many of the remaining mazes must be unsolvable.
    unsolvable_count: usize,
    unsolvable_rng: Rng,
    /// The hashes of the earlier mazes, with `--unique`.
    maze_hashes: Option<HashSet<u64>>,
}

impl Iterator for MazeBatch {
    type Item = GenerateJob;

    fn next(&mut self) -> Option<GenerateJob> {
        let index = self.indices.next()?;
        // Selection sampling gives exactly the requested count, at uniformly random indices.
        let remaining_count = (self.indices.end - index) as usize;
        let is_unsolvable =
            self.unsolvable_rng.random_index(remaining_count) < self.unsolvable_count;
        self.unsolvable_count -= usize::from(is_unsolvable);

        let (request, seed) =
            (Request { is_unsolvable, ..self.request.clone() }, nth_seed(self.seed, index));
        let result = self.maze_hashes.as_mut().map(|hashes| {
            hashes.try_reserve(1).map_err(OutOfMemory::from)?;
            request.make(seed, |maze| hashes.insert(hash_maze(maze)))
        });
        if let Some(Err(_)) = result {
            self.indices.end = 0;
        }
        Some(GenerateJob { index, seed, request, result })
    }
}

impl JobSource for MazeBatch {
    fn is_ready(&self) -> bool {
        !self.indices.is_empty()
    }

    fn estimate_work(&self, _: &GenerateJob) -> usize {
        self.request.recipe.cell_count() + JOB_OVERHEAD
    }
}

fn hash_maze(maze: &Maze) -> u64 {
    let mut hasher = DefaultHasher::new();
    (maze.grid(), maze.start(), maze.goals().next()).hash(&mut hasher);
    hasher.finish()
}

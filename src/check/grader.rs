//! Compares a parsed answer with the shortest path.

use super::answer::{Answer, Decimal, Path, Syntax};
use super::extract::{FinalAnswer, extract_final_answer};
use super::parser::Step;
use super::validator::{PathValidator, Replay};
use super::verdict::{InvalidReason, UnreadableReason, Verdict};
use crate::bfs::{PathCost, SearchError, SearchOptions, Searcher};
use crate::maze::{Cell, Maze, Move, MoveRules, OutOfMemory, Route, TotalCost};
use crate::notation::Notation;

/// What counts as a correct answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The legal moves and their costs.
    pub moves: MoveRules,
    /// How an answer writes cells.
    pub notation: Notation,
    /// Whether a bare number is an answer: the step count or, with costs, the total cost.
    pub accepts_count: bool,
    /// Whether the endpoints were given as coordinates, whose axes may have been swapped.
    pub has_coordinate_endpoints: bool,
}

/// Grades any number of answers to one maze, after one search.
#[derive(Clone, Copy, Debug)]
pub struct Grader<'a> {
    maze: &'a Maze,
    rules: Rules,
    /// `None` if the maze has no path.
    shortest: Option<PathCost>,
}

/// A verdict, and what is needed to draw it.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The grade of the answer.
    pub verdict: Verdict,
    /// Its moves before the first invalid one.
    pub route: Route,
    /// The target of that move, which may be outside the grid, or the cell where the path stops short.
    pub error_cell: Option<Cell>,
}

/// What an answer asserts, once its path is replayed on the grid.
#[derive(PartialEq)]
enum Claim {
    NoPath,
    Number(Decimal),
    Path(Replay),
}

impl<'a> Grader<'a> {
    /// Searches `maze` under the default [`Rules`].
    ///
    /// # Errors
    ///
    /// Fails if the search does.
    pub fn new(maze: &'a Maze) -> Result<Self, SearchError> {
        Self::with_rules(maze, Rules::default())
    }

    /// Searches `maze` under `rules`.
    ///
    /// # Errors
    ///
    /// Fails if the search does, or if `maze` does not support the moves of `rules`.
    pub fn with_rules(maze: &'a Maze, rules: Rules) -> Result<Self, SearchError> {
        let MoveRules { diagonals, turn_cost, facing, wall_budget } = rules.moves;
        let options =
            SearchOptions { diagonals, turn_cost, facing, wall_budget, ..SearchOptions::default() };
        let shortest = Searcher::with_options(maze.grid(), options)?.find_cost(maze)?;
        Ok(Self { maze, rules, shortest })
    }

    /// Grades the final answer of `response`: moves, cells, `no path`, or the output of `solve`.
    pub fn grade(&self, response: &str) -> Verdict {
        self.grade_response(response).0
    }

    /// Like [`Self::grade`], and returns the answer's route too.
    ///
    /// # Errors
    ///
    /// Fails if the route cannot be allocated.
    pub fn trace(&self, response: &str) -> Result<Trace, OutOfMemory> {
        let (verdict, replay) = self.grade_response(response);
        let error_cell = replay.as_ref().and_then(|replay| match replay.error {
            Some((_, cell)) => Some(cell),
            None => (!self.maze.is_goal(replay.end)).then_some(replay.end),
        });
        let replay = replay.unwrap_or_else(|| Replay::new(self.maze.start()));
        let route = Route::from_moves(replay.start, Vec::from_iter(replay.moves()).into_iter())?;
        Ok(Trace { verdict, route, error_cell })
    }

    fn grade_response(&self, response: &str) -> (Verdict, Option<Replay>) {
        let syntax = Syntax {
            allows_diagonals: self.rules.moves.diagonals.is_some(),
            has_unit_costs: self.has_unit_costs(),
        };
        let FinalAnswer { answer, alternatives, is_unmarked } =
            match extract_final_answer(response, syntax) {
                Ok(final_answer) => final_answer,
                Err(reason) => return (Verdict::Unreadable { reason }, None),
            };
        let claim = self.evaluate_claim(&answer);
        if alternatives.iter().any(|alternative| self.evaluate_claim(alternative) != claim) {
            return (Verdict::Unreadable { reason: UnreadableReason::Hedged }, None);
        }
        let mut verdict = self.grade_claim(&answer, &claim);
        let Claim::Path(replay) = claim else { return (verdict, None) };
        if let Verdict::Invalid { valid_as, swaps_endpoints, .. } = &mut verdict
            && let Answer::Path(path) = answer.primary_field()
            && !self.reaches_goal(&replay)
            && let Some((notation, is_swapped)) = self.find_valid_notation(path)
        {
            (*valid_as, *swaps_endpoints) = (Some(notation), is_swapped);
        }
        if is_unmarked
            && matches!(
                verdict,
                Verdict::Invalid { reason: InvalidReason::Jump, step: 1, valid_as: None, .. }
            )
        {
            // Cells that begin far from the start may continue a path in the prose above.
            return (Verdict::Unreadable { reason: UnreadableReason::Fragment }, None);
        }
        (verdict, Some(replay))
    }

    fn evaluate_claim(&self, answer: &Answer<'_>) -> Claim {
        match answer {
            Answer::NoPath => Claim::NoPath,
            Answer::Number(number) => Claim::Number(*number),
            Answer::Path(path) => {
                Claim::Path(self.replay_from_best_start(path, self.rules.notation))
            }
            Answer::Object { .. } => self.evaluate_claim(answer.primary_field()),
        }
    }

    fn grade_claim(&self, answer: &Answer<'_>, claim: &Claim) -> Verdict {
        let no_moves = Replay::new(self.maze.start());
        let replay = if let Claim::Path(replay) = claim { replay } else { &no_moves };
        let invalid = |reason: InvalidReason| {
            self.create_invalid_verdict(reason, replay.step_count, replay.end)
        };
        match (claim, replay.error, self.shortest) {
            (_, Some((reason @ InvalidReason::Contradiction, cell)), _) => {
                self.create_invalid_verdict(reason, replay.step_count, cell)
            }
            (_, Some((reason, cell)), _) => {
                self.create_invalid_verdict(reason, replay.step_count + 1, cell)
            }
            _ if self.has_contradiction(answer, claim) => invalid(InvalidReason::Contradiction),
            (Claim::NoPath, _, None) => Verdict::Optimal { steps: None, length: None },
            (Claim::NoPath, _, Some(_)) => invalid(InvalidReason::PathExists),
            (Claim::Number(_), ..) if !self.rules.accepts_count => {
                Verdict::Unreadable { reason: UnreadableReason::CountOnly }
            }
            (Claim::Number(number), _, Some(shortest))
                if self.is_correct_count(*number, shortest) =>
            {
                Verdict::Optimal {
                    steps: Some(shortest.steps),
                    length: self.report_length(shortest.total),
                }
            }
            (Claim::Number(_), ..) => invalid(InvalidReason::WrongCount),
            (Claim::Path(_), _, Some(shortest)) if self.maze.is_goal(replay.end) => {
                self.grade_complete_path(answer, replay, shortest)
            }
            _ if matches!(answer, Answer::Path(path) if path.is_unterminated) => {
                Verdict::Unreadable { reason: UnreadableReason::Truncated }
            }
            _ => invalid(InvalidReason::StopsShort),
        }
    }

    /// Grades a valid path that ends at a goal.
    fn grade_complete_path(
        &self,
        answer: &Answer<'_>,
        replay: &Replay,
        shortest: PathCost,
    ) -> Verdict {
        let (steps, cost) = (replay.step_count, self.measure_cost(replay));
        let length = self.report_length(cost);
        if !answer.matches_totals(steps, cost.to_f64()) {
            self.create_invalid_verdict(InvalidReason::WrongTotal, steps, replay.end)
        } else if cost > shortest.total {
            let shortest_length = self.report_length(shortest.total);
            Verdict::Longer { steps, shortest: shortest.steps, length, shortest_length }
        } else {
            Verdict::Optimal { steps: Some(steps), length }
        }
    }

    /// Returns true if a field of a JSON answer disagrees with `claim`, which is that of the first.
    fn has_contradiction(&self, answer: &Answer<'_>, claim: &Claim) -> bool {
        let Answer::Object { fields, is_solved } = answer else { return false };
        let is_step_count_of_path =
            |field: &Answer<'_>| matches!((field, claim), (Answer::Number(_), Claim::Path(_)));
        *is_solved && *claim == Claim::NoPath
            || fields
                .iter()
                .skip(1)
                .any(|field| !is_step_count_of_path(field) && !self.agrees_with(field, claim))
    }

    /// Moves without cells do not say which start they leave, so they are replayed from that of `claim`.
    fn agrees_with(&self, field: &Answer<'_>, claim: &Claim) -> bool {
        match (field, claim) {
            (Answer::Path(path), Claim::Path(replay)) => {
                self.create_validator(path, self.rules.notation).replay(replay.start, &path.steps)
                    == *replay
            }
            _ => self.evaluate_claim(field) == *claim,
        }
    }

    /// Replays `path` from each start that it could leave, and returns the cheapest complete replay
    /// or, without one, the longest.
    fn replay_from_best_start(&self, path: &Path<'_>, notation: Notation) -> Replay {
        let validator = self.create_validator(path, notation);
        let replay_from = |start: Cell| validator.replay(start, &path.steps);
        if self.maze.start_count() == 1 {
            return replay_from(self.maze.start());
        }
        let starts: Vec<Cell> = match path.steps.first() {
            Some(&Step::Cell(position)) => {
                let first = validator.notation.to_cell(position.0);
                let neighbors = Move::EIGHT.map(|direction| first.neighbor(direction));
                let candidates = if self.maze.is_start(first) { &[first][..] } else { &neighbors };
                candidates.iter().copied().filter(|&cell| self.maze.is_start(cell)).collect()
            }
            _ => {
                let (row_offset, col_offset) = path.compute_displacement();
                let end = |start: Cell| {
                    Cell::new(
                        start.row.wrapping_add_signed(row_offset),
                        start.col.wrapping_add_signed(col_offset),
                    )
                };
                self.maze.starts().filter(|&start| self.maze.is_goal(end(start))).collect()
            }
        };
        let rank = |replay: &Replay| {
            let cost = self.reaches_goal(replay).then(|| self.measure_cost(replay));
            (cost.is_none(), cost, std::cmp::Reverse(replay.step_count))
        };
        starts
            .into_iter()
            .map(replay_from)
            .min_by_key(rank)
            .unwrap_or_else(|| replay_from(self.maze.start()))
    }

    /// Returns another notation in which `path` reaches a goal, and whether the axes of the
    /// endpoints must be swapped for that.
    fn find_valid_notation(&self, path: &Path<'_>) -> Option<(Notation, bool)> {
        let has_cells = path.steps.iter().any(|step| matches!(step, Step::Cell(_)));
        let mut others =
            Notation::all().filter(|&notation| has_cells && notation != self.rules.notation);
        if let Some(notation) =
            others.find(|&notation| self.reaches_goal(&self.replay_from_best_start(path, notation)))
        {
            return Some((notation, false));
        }
        let start = self.maze.start().transposed();
        if !self.rules.has_coordinate_endpoints || !self.maze.grid().is_open(start) {
            return None;
        }
        let swapped = Notation { xy: !self.rules.notation.xy, ..self.rules.notation };
        [swapped, self.rules.notation].into_iter().find_map(|notation| {
            let replay = self.create_validator(path, notation).replay(start, &path.steps);
            (replay.error.is_none() && self.maze.is_goal(replay.end.transposed()))
                .then_some((notation, true))
        })
    }

    fn create_validator(&self, path: &Path<'_>, notation: Notation) -> PathValidator<'a> {
        let notation = Notation { xy: path.is_xy.unwrap_or(notation.xy), ..notation };
        PathValidator { grid: self.maze.grid(), rules: self.rules.moves, notation }
    }

    fn reaches_goal(&self, replay: &Replay) -> bool {
        replay.error.is_none() && self.maze.is_goal(replay.end)
    }

    fn measure_cost(&self, replay: &Replay) -> TotalCost {
        if self.has_unit_costs() {
            return replay.step_count.into();
        }
        self.rules.moves.measure_moves(self.maze.grid(), replay.start, replay.moves()).total
    }

    fn is_correct_count(&self, number: Decimal, shortest: PathCost) -> bool {
        let has_costs = self.rules.moves.has_costs(self.maze.grid());
        number.matches(if has_costs { shortest.total.to_f64() } else { shortest.steps as f64 })
    }

    fn has_unit_costs(&self) -> bool {
        self.rules.moves.diagonals.is_none() && !self.rules.moves.has_costs(self.maze.grid())
    }

    fn report_length(&self, cost: TotalCost) -> Option<TotalCost> {
        (!self.has_unit_costs()).then_some(cost)
    }

    fn create_invalid_verdict(&self, reason: InvalidReason, step: usize, cell: Cell) -> Verdict {
        let shortest_cost = self.shortest.filter(|_| self.rules.moves.has_costs(self.maze.grid()));
        Verdict::Invalid {
            reason,
            step,
            cell: self.rules.notation.show(cell),
            shortest: self.shortest.map(|shortest| shortest.steps),
            shortest_length: shortest_cost.map(|shortest| shortest.total),
            valid_as: None,
            swaps_endpoints: false,
        }
    }
}

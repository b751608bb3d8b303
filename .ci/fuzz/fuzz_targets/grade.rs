//! Grades arbitrary text, and checks each verdict against the route that was traced.

#![no_main]

use maze_bfs::check::{Grader, Rules, Verdict};
use maze_bfs::{Diagonals, Maze, MoveRules};

libfuzzer_sys::fuzz_target!(|response: &str| {
    let maze: Maze = "S.#\n#..\n..E".parse().unwrap();
    let diagonals = (response.len() % 3 == 0).then(Diagonals::default);
    let rules = Rules { moves: MoveRules { diagonals, ..MoveRules::default() }, ..Rules::default() };
    let grader = Grader::with_rules(&maze, rules).unwrap();
    let trace = grader.trace(response).unwrap();
    assert_eq!(trace.verdict, grader.grade(response));
    assert!(trace.route.cells().all(|cell| maze.grid().is_open(cell)));
    if let Verdict::Optimal { steps: Some(steps), .. } | Verdict::Longer { steps, .. } = trace.verdict {
        assert_eq!(trace.route.steps(), steps);
        assert!(maze.is_goal(trace.route.end()));
    }
});

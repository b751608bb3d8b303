//! Grades whole responses through the library: extraction, the grammar of answers, and rejections.

use maze_bfs::check::{Grader, Rules, Verdict};
use maze_bfs::{Diagonals, Maze, MoveRules, Weight};

/// Its only shortest path is RRRD.
const CORRIDOR: &str = "S...\n###E";
/// Its shortest paths are RD and DR.
const SQUARE: &str = "S.\n.E";

/// Asserts that each response gets the verdict, or the reason for being unreadable, `expected`.
#[track_caller]
fn assert_grades_with(maze: &str, rules: Rules, expected: &str, responses: &[&str]) {
    let maze: Maze = maze.parse().unwrap();
    let grader = Grader::with_rules(&maze, rules).unwrap();
    let grades = responses.iter().map(|&response| match grader.grade(response) {
        Verdict::Unreadable { reason } => (response, reason.name()),
        verdict => (response, verdict.name()),
    });
    let mismatches: Vec<_> = grades.filter(|&(_, grade)| grade != expected).collect();
    assert_eq!(mismatches, [], "expected {expected}");
}

#[track_caller]
fn assert_grades(maze: &str, expected: &str, responses: &[&str]) {
    assert_grades_with(maze, Rules::default(), expected, responses);
}

#[test]
fn counts_and_lists_are_parsed() {
    let responses = [
        "3R 1D",
        "R3 D",
        "R3D1",
        "3R1D",
        "3xR D",
        "Rx3 D",
        "R*3, D",
        "→3 ↓",
        "right x3, down",
        "3 right, 1 down",
        "right 3 down 1",
        "3 right 1 down",
        "**right 3**, **down**",
        "Right 3 steps, then down",
        "Go 3 steps to the right, then down 1.",
        "<|right|><|right|><|right|><|down|>",
        "1. right\n2. right\n3. right\n4. down",
        "1. right 3\n2. down",
        "1) R 2) R 3) R 4) D",
        "Step 1: R\nStep 2: R\nStep 3: R\nStep 4: D",
        "- right\n- right\n- right\n- down",
        "0 1\n0 2\n0 3\n1 3",
        "(0,0) EAST (0,1) EAST (0,2) EAST (0,3) SOUTH (1,3)",
        "0,0-0,1-0,2-0,3-1,3",
        "(0,0)->(0,1)->(0,2)\n(0,2)->(0,3)->(1,3)",
        "YES\n4\nRRRD",
        r#"{"moves": "RRRD", "steps": 4.0, "path": [[0,0],[0,1],[0,2],[0,3],[1,3]]}"#,
    ];
    assert_grades(CORRIDOR, "optimal", &responses);
}

#[test]
fn ambiguous_text_is_not_an_answer() {
    let responses = [
        "→ → → R D",
        "R1D",
        "right 1 down",
        "1 R 2 D",
        "RD 2",
        "2 RD",
        "S.\n.E",
        "S -> (0,1) -> E",
        "R ... D",
        "RS",
        "RD is wrong, and I see no other way.",
    ];
    assert_grades(SQUARE, "no answer", &responses);
    assert_grades(SQUARE, "empty", &["Path:", "<answer></answer>", "()"]);
    assert_grades(SQUARE, "only a count", &["2", "The answer is 2."]);
}

#[test]
fn a_tagged_answer_is_graded_whatever_prose_follows() {
    let responses = [
        "Not DDD.\n<answer>RRRD</answer>",
        "<Answer>RRRD</ANSWER>\nThis avoids every wall, and no shorter path exists.",
        "<answer>DDD</answer> hits a wall.\n\nCorrected:\n<answer>RRRD</answer>\nLet me know if anything is wrong.",
        "<answer>RRRD</answer>\nNo step crosses a wall. It is between <answer> and </answer>.",
        "\\<PATH_START> (0,0) <--> (0,1) <--> (0,2) <--> (0,3) <--> (1,3) \\<PATH_END>",
        "<answer>RRRD</answer>\nIt is between <answer> and </answer>, as requested.",
        "```\n<PATH_START> (0,0) (0,1) (0,2) (0,3) (1,3) <PATH_END>\n```\nIt turns at (0,3). Any other route fails.",
        "(0,0) (0,1) (0,2) (0,3) (1,3) <PATH_END>",
        "<answer>\n```text\nRRRD\n```\n</answer>",
        "<think>Maybe <answer>DD</answer>.</think>\nRRRD",
        "So $\\boxed{\\text{RRRD}}$.",
        "\\[ \\boxed{R \\to R \\to R \\rightarrow D} \\]\nThat takes four moves.",
    ];
    assert_grades(CORRIDOR, "optimal", &responses);
}

#[test]
fn a_labelled_or_final_answer_is_graded() {
    let responses = [
        "Lulu: RRRD",
        "Path: RRRD\nLength: 4",
        "Path: RRRD\nCost: 4",
        "Solved.\nPath: RRRD\nTotal steps: 4",
        "Final answer: RRRD (4 moves)",
        "llama3:8b: RRRD",
        "S123: RRRD",
        "The path is:\n1. right x3\n2. down",
        "DDD hits a wall.\n```text\nRRRD\n```",
        "I went back and forth.\n**Final answer:** `RRRD`",
        "It is clear.\n\nThe shortest path is RRRD.",
        "I checked every cell. Final answer: RRRD",
        "### Solution:\n\nRRRD\n\nHope this helps!",
        "**Path:**\n```\nRRRD\n```\nIt is valid.",
        "The path from (0,0) to (1,3) is: RRRD\nEach letter is a move.",
        "Path: (0,1) (0,2) (0,3) (1,3)\nAnswer: RRRD",
        "The moves are: right x3, down.\n\nRRRD",
        "Since DDD is wrong, I choose:\nRRRD",
    ];
    assert_grades(CORRIDOR, "optimal", &responses);
    let responses = [
        "infeasible",
        "NO",
        "-1",
        "Hm.\n<answer>no path</answer>",
        "There is no path from the start to the goal.",
        "Answer: no path\n\nThe goal is unreachable.",
    ];
    assert_grades("S#E", "optimal", &responses);
}

#[test]
fn a_rejected_answer_is_unreadable() {
    let responses = [
        "Never go: RD",
        "Don't take this one: RD",
        "Wrong answer: RD",
        "I retract this answer: RD",
        "The wrong answer is the following:\nRD",
        "The following is incorrect.\n<answer>RD</answer>",
        "Not this:\n```\n<answer>RD</answer>\n```",
        "If the wall were open, we could use <answer>RD</answer>",
        "<answer>RD</answer>\nWait, that hits a wall.",
        "<answer>RD</answer> is not my final answer.",
        "<answer>RD</answer>? No.",
        "<answer>RD</answer>\nNo, let me think again.",
        "<answer>RD</answer>\nBut that isn't valid, sorry.",
        "<answer>RD</answer>\nIn fact no path exists.",
        "<answer>RD</answer>\nFinal answer: DD",
        "Path: RD\n\nThis is wrong.",
        "\\boxed{DD} not \\boxed{RD}",
        "Final answer: DDD\nAnswer: RD",
        "Final answer: DDD\nRejected:\nRD",
        "Answer: DDD\n```\nRD\n```",
        "Can I go down?\n\nNo",
    ];
    assert_grades(SQUARE, "hedged", &responses);
}

#[test]
fn fragments_and_truncated_responses_are_unreadable() {
    assert_grades(
        SQUARE,
        "unclear start",
        &[
            "First go left\nright down",
            "Go up first.\nRD",
            "NO\n2\nRD",
            "We try this.\n- right",
            "We end here.\n(1,1)",
        ],
    );
    let responses = [
        "[(0,0), (0,1), (1,",
        "right,",
        "<think>\nmaybe\nRD",
        "Path: RD\n\nNext I check whether the",
        "<answer>RD</answer>\nBetter: <answer>(0,0) (1,",
    ];
    assert_grades(SQUARE, "cut off", &responses);
    let responses = [
        "\\boxed{RD",
        "<answer>RD",
        "Path: R\nThen follow the wall down.",
        "```python\nif found:\n    print(\"<answer>RD</answer>\")\n```",
    ];
    assert_grades(SQUARE, "no answer", &responses);
}

#[test]
fn wrong_answers_are_invalid() {
    assert_grades(
        "SG",
        "invalid",
        &["Step 1: up\nStep 2: up\nStep 3: right", "NO", "YES\n2\nR", "R999999999999"],
    );
    let responses = [
        r#"{"moves":"RD","steps":7.0}"#,
        r#"{"moves":"RD","path":[[0,0],[1,0],[1,1]]}"#,
        r#"{"moves":"RD","solved":false}"#,
        "(0,0) down (0,1) down (1,1)",
        "Answer (3 steps): RD",
        "Path: RD\nSteps: 3",
        "RD (3 moves)",
        "<answer>RD</answer>\n<answer>DD</answer>\nDone.",
    ];
    assert_grades(SQUARE, "invalid", &responses);
}

#[test]
fn a_count_is_graded_only_if_the_rules_accept_it() {
    let rules = Rules { accepts_count: true, ..Rules::default() };
    assert_grades_with(
        SQUARE,
        rules,
        "optimal",
        &["2", "2 steps", "Answer: 2\n\nBoth routes are equal."],
    );
    assert_grades_with(SQUARE, rules, "invalid", &["\\boxed{3}", "2.4", ".2"]);
}

#[test]
fn costs_decide_which_path_is_optimal() {
    let to_rules = |moves: MoveRules| Rules { moves, accepts_count: true, ..Rules::default() };
    let turns = to_rules(MoveRules { turn_cost: Weight::from(10), ..MoveRules::default() });
    assert_grades_with(
        "S..\n..E",
        turns,
        "optimal",
        &["RRD", "DRR", "13", "Path:\n(0,1) (0,2) (1,2)\ntotal steps:3\ntotal cost:13"],
    );
    assert_grades_with("S..\n..E", turns, "longer", &["RDR"]);
    assert_grades_with("S..\n..E", turns, "invalid", &["3", "Path: RRD\ntotal cost:3"]);

    let one_wall = to_rules(MoveRules { wall_budget: 1, ..MoveRules::default() });
    assert_grades_with("S##E\n.#..", one_wall, "optimal", &["DRRRU"]);
    assert_grades_with("S##E\n.#..", one_wall, "invalid", &["RRR"]);

    let diagonal =
        to_rules(MoveRules { diagonals: Some(Diagonals::default()), ..MoveRules::default() });
    assert_grades_with(
        SQUARE,
        diagonal,
        "optimal",
        &["DR", "down-right", "southeast", "↘", "(1,1)"],
    );
}

//! JSON records, and JSON arrays with an object per cell or room.

use crate::support::run;

/// From 0,1 to 2,0 the path is RDDLL. Between the corners it is RRDD.
const UNMARKED: &str = r###""maze": ["...", "##.", "..."]"###;

#[track_caller]
fn assert_moves(input: &str, flags: &str, expected_moves: &str) {
    run(&format!("solve -f moves {flags}"), input).assert_output(0, &format!("{expected_moves}\n"));
}

#[test]
fn synonyms_of_start_and_goal_give_the_endpoints() {
    for fields in [
        r#""start_pos": [0, 1], "end_pos": [2, 0]"#,
        r#""src": "0,1", "dest": {"x": 0, "y": 2}"#,
        r#""Start": {"r": 0, "c": 1}, "Goal": [2, 0]"#,
        r#""startPoint": [0, 1], "goals": [[2, 0]], "source": "a book""#,
    ] {
        assert_moves(&format!("{{{UNMARKED}, {fields}}}"), "", "RDDLL");
    }
    assert_moves(r###"{"maze": [".@.", "##.", "$.."], "entry": "$", "end": "@"}"###, "", "RRUUL");
}

#[test]
fn a_key_that_may_specify_an_endpoint_rules_out_the_corners() {
    for fields in [
        r#""start_x": 1, "start_y": 0"#,
        r#""agent": [0, 1]"#,
        r#""meta": {"start": [0, 1]}"#,
        r#""prompt": "Go from (0, 1) to (2, 0).""#,
    ] {
        let record = format!("{{{UNMARKED}, {fields}}}");
        run("solve", &record).assert_rejected("may declare an endpoint");
        assert_moves(&record, "--start 0,1 --goal 2,0", "RDDLL");
    }
}

#[test]
fn unrelated_keys_do_not_affect_the_endpoints() {
    let fields = r#""size": [3, 3], "start_time": 17, "target": "RRDD", "walls": 2, "x \ud83d": 1"#;
    assert_moves(&format!("{{{UNMARKED}, {fields}}}"), "", "RRDD");
    assert_moves(r#"{"maze": ["S.E"], "target": [[0, 0], [0, 1]], "source": "A"}"#, "", "RR");
}

#[test]
fn conflicting_keys_are_rejected() {
    run("solve", r#"{"maze": ["S.E"], "maze": ["S#E"]}"#).assert_rejected("`maze` occurs twice");
    run("solve", format!(r#"{{{UNMARKED}, "start": [0, 0], "end": [2, 0], "exit": [2, 1]}}"#))
        .assert_rejected("`end` and `exit`");
}

#[test]
fn the_keys_of_one_record_do_not_affect_the_next() {
    let first = r#"{"maze": [[1, 1], [0, 1]], "wall": 0, "start": [1, 1], "goal": [0, 0]}"#;
    assert_moves(
        &format!("{first}\n{{\"maze\": [[5, 1], [0, 8]]}}\n[[8, 0, 5]]\n"),
        "",
        "UL\nDR\nLL",
    );
}

#[test]
fn flags_override_keys_and_keys_override_markers() {
    let record = r#"{"maze": ["S...E"], "start": [0, 1], "goal": [0, 3]}"#;
    assert_moves(record, "", "RR");
    assert_moves(record, "--xy --one-based --goal 1,1", "L");
    assert_moves(r#"{"maze": ["S...E"], "start": "?"}"#, "--start 0,3", "R");
}

#[test]
fn a_key_may_name_the_wall() {
    let maze = r#""maze": [[2, 1, 1], [0, 0, 1], [3, 1, 1]]"#;
    for field in [r#""wall": 0"#, r#""legend": {"wall": "0"}"#, r#""legend": {"0": "wall"}"#] {
        assert_moves(&format!("{{{maze}, {field}}}"), "", "RRDDLL");
    }
    assert_moves(&format!(r#"{{{maze}, "wall": 0}}"#), "--wall 1", "DD");
}

#[test]
fn the_maze_key_can_be_chosen() {
    let record = r#"{"id": 1, "easy": ["S.E"], "hard": ["E..S"]}"#;
    assert_moves(record, "--maze-key hard", "LLL");
    run("solve", record).assert_rejected("`--maze-key easy` or `--maze-key hard`");
    run("solve --maze-key other", record)
        .assert_rejected("no `other`; its keys are: `id`, `easy`, `hard`");
    assert_moves(r#"{"grid": ["S.E"]}"#, "", "RR");
}

#[test]
fn an_unpaired_surrogate_does_not_change_a_grade() {
    run("check", r#"{"maze": ["S.E"], "answer": "Thinking \ud83d\nRR"}"#)
        .assert_output(0, "optimal: 2 steps\n");
}

#[test]
fn an_object_per_cell_has_booleans_for_wall_and_endpoints() {
    let maze = r#"[
        [{"isWall": false}, {"isWall": false, "isFinish": true}],
        [{"isWall": false, "visited": true}, {"isWall": true}],
        [{"isWall": false}, {"isWall": false, "startPoint": true}]
    ]"#;
    assert_moves(maze, "", "LUUR");
    let walkable = maze
        .replace(r#""isWall": false"#, r#""walkable": 1"#)
        .replace(r#""isWall": true"#, r#""walkable": 0"#);
    assert_moves(&walkable, "", "LUUR");
    run("solve --wall 1", maze).assert_rejected("no symbols");
    run("solve", maze.replace(r#"{"isWall": true}"#, r#"{"type": "wall"}"#))
        .assert_rejected(":3:46: bad JSON record: expected a boolean for `wall` or for each of four sides, found the keys: `type`");
}

/// Two rows of two rooms with a wall between the left two. `format_room` gets each room's row,
/// column, and north, east, south and west walls.
fn format_rooms(format_room: impl Fn(usize, usize, [bool; 4]) -> String) -> String {
    let format_row = |row: usize| {
        let rooms = [0, 1].map(|col| {
            format_room(row, col, [row == 0 || col == 0, col == 1, row == 1 || col == 0, col == 0])
        });
        format!("[{}]", rooms.join(","))
    };
    format!(r#"{{"start": [0, 0], "goal": [1, 0], "maze": [{},{}]}}"#, format_row(0), format_row(1))
}

#[test]
fn an_object_per_room_has_a_boolean_for_each_side() {
    let compass = format_rooms(|row, col, [north, east, south, west]| {
        format!(
            r#"{{"row":{row},"col":{col},"north":{north},"east":{east},"south":{south},"west":{west}}}"#
        )
    });
    let nested = format_rooms(|_, _, [top, right, bottom, left]| {
        format!(r#"{{"walls":{{"top":{top},"right":{right},"bottom":{bottom},"left":{left}}}}}"#)
    });
    assert_moves(&compass, "", "RDL");
    assert_moves(&nested, "", "RDL");
    run("solve", compass.replacen(r#""east":false"#, r#""east":true"#, 1))
        .assert_rejected("0,0 and 0,1 disagree");
}

#[test]
fn rooms_that_could_be_misread_are_rejected() {
    let passages = format_rooms(|_, _, walls| {
        let [north, east, south, west] = walls.map(|is_wall| !is_wall);
        format!(r#"{{"n":{north},"e":{east},"s":{south},"w":{west}}}"#)
    });
    run("solve", passages).assert_rejected("true may mean a passage");
    let column_major = format_rooms(|x, y, _| format!(r#"{{"x":{x},"y":{y},"wall":false}}"#));
    run("solve", column_major)
        .assert_rejected("is at 0,1 in the array, but its `x` says otherwise");
}

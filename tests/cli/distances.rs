//! `distances`.

use serde_json::json;

use crate::support::{ROOMS, run};

/// The cell 0,3 is unreachable.
const DISCONNECTED: &str = "5 0 1 0\n1 0 1 1\n";
/// The data of a small `.npy` file begins at this offset.
const NPY_HEADER_LENGTH: usize = 128;

#[test]
fn walls_and_unreachable_cells_differ_in_every_text_format() {
    run("distances", DISCONNECTED).assert_output(0, "0 1 # .\n# 2 # #\n");
    run("distances -f csv", DISCONNECTED).assert_output(0, "0,1,,-1\n,2,,\n");
    run("distances -f csv", "5\n1\n0").assert_output(0, "0\n\"\"\n-1\n");
    assert_eq!(
        run("distances -f json", DISCONNECTED).parse_json_lines()[0]["distances"],
        json!([[0, 1, null, -1], [null, 2, null, null]])
    );
}

#[test]
fn columns_are_right_aligned() {
    let expected = " 0  1  2  3  4  5\n #  #  #  #  #  6\n12 11 10  9  8  7\n";
    run("distances", "S.....\n#####.\n...E..").assert_output(0, expected);
    let expected = "         0          1          #\n         1 1.41421356 2.41421356\n";
    run("distances --diagonal", "S.#\n..E").assert_output(0, expected);
}

#[test]
fn line_art_is_measured_in_rooms() {
    run("distances --start 1,0", ROOMS).assert_output(0, "3 2\n0 1\n");
}

#[test]
fn an_empty_line_separates_tables() {
    run("distances", "\n{\"maze\": \"58\"}\n{\"maze\": \"85\"}").assert_output(0, "0 1\n\n1 0\n");
}

#[test]
fn rows_that_are_formatted_in_parallel_keep_their_order() {
    let row_count = 70_000;
    let maze = format!("S.\n{}", "..\n".repeat(row_count - 1));
    let expected: String = (0..row_count).map(|row| format!("{row},{}\n", row + 1)).collect();
    assert!(run("distances -f csv", maze).stdout == expected);
}

#[test]
fn several_starts_give_the_distance_to_the_nearest() {
    let result = &run("distances --start S -f json", "S...S").parse_json_lines()[0];
    assert_eq!(result["starts"], json!([[0, 0], [0, 4]]));
    assert_eq!(result["distances"], json!([[0, 1, 2, 1, 0]]));
}

#[test]
fn costs_are_printed_exactly() {
    run("distances --weights --wall -1", "1 9 -1\n2 30 1\n")
        .assert_output(0, " 0  9  #\n 2 32 33\n");
    run("distances --weights -f csv", "1 0.25 0.75\n").assert_output(0, "0,0.25000000,1\n");
    run("distances --weights -f csv", "1 5000000000 5000000000\n")
        .assert_output(0, "0,5000000000,10000000000\n");
    run("distances --turn-cost 10 -f csv", "S.\n..\n").assert_output(0, "0,1\n1,12\n");
}

#[test]
fn npy_holds_integers_or_floats() {
    let assert_array = |args: &str, maze: &str, dtype: &str, expected_data: Vec<u8>| {
        let bytes = run(&format!("distances -f npy {args}"), maze).stdout_bytes;
        let (header, data) = bytes.split_at(NPY_HEADER_LENGTH);
        assert!(String::from_utf8_lossy(header).contains(dtype), "{args}");
        assert_eq!(data, expected_data, "{args}");
    };
    assert_array(
        "",
        DISCONNECTED,
        "i4",
        [0, 1, -1, -1, -1, 2, -1, -1].map(i32::to_ne_bytes).concat(),
    );
    assert_array("--weights", "1 7 2\n", "i8", [0, 7, 9].map(i64::to_ne_bytes).concat());
    assert_array("--weights", "1 0.5 2\n", "f8", [0.0, 0.5, 2.5].map(f64::to_ne_bytes).concat());
    run("distances -f npy", "[[5,0]]\n[[5,0]]").assert_rejected("several mazes");
}

//! Images with one square block of pixels for each cell.

use serde_json::json;

use super::{DETOUR, draw_symbols, encode_png, solve_image};
use crate::support::run;

#[test]
fn transparent_pixels_are_floor() {
    assert_eq!(solve_image(&draw_symbols(&["g-r"], 1, 0), "")["moves"], "RR");
}

#[test]
fn a_marker_of_many_pixels_is_one_endpoint_at_its_center() {
    for row in ["#g r#", "#b r#"] {
        let result = solve_image(&draw_symbols(&["#####", row, "#####"], 5, 0), "");
        assert_eq!(json!([result["start"], result["goal"]]), json!([[7, 7], [7, 17]]));
    }
    run("solve", encode_png(&draw_symbols(&["#g g r#"], 3, 0))).assert_rejected("a second start");
}

#[test]
fn two_markers_of_other_colors_take_precedence_over_openings() {
    for row in ["#s   e#", "#g   b#"] {
        let image = draw_symbols(&["### ###", row, "### ###"], 1, 0);
        run("solve -f moves", encode_png(&image))
            .assert_output(0, "RRRR\n")
            .assert_stderr_contains("the start 1,1 and goal 1,5");
    }
}

#[test]
fn endpoints_in_the_margin_are_joined_through_the_maze() {
    let marked = [&[" g       "][..], &DETOUR, &[" r       "]].concat();
    assert_eq!(solve_image(&draw_symbols(&marked, 1, 2), "")["steps"], 18);
    assert_eq!(solve_image(&draw_symbols(&DETOUR, 1, 2), "--start 0,3 --goal -1,3")["steps"], 20);
}

#[test]
fn openings_are_the_endpoints_only_if_one_pair_is_clear() {
    let sides = ["#####", "    #", "### #", "#    ", "#####"];
    assert_eq!(solve_image(&draw_symbols(&sides, 1, 3), "")["moves"], "RRRDDR");
    let three = ["## ####", "#     #", "      #", "#     #", "#### ##"];
    assert_eq!(solve_image(&draw_symbols(&three, 1, 3), "")["moves"], "DRRDDD");
    let four = ["## # ##", "#     #", "      #", "#     #", "#### ##"];
    run("solve", encode_png(&draw_symbols(&four, 1, 3))).assert_rejected("--start");
}

#[test]
fn the_outer_wall_may_lack_a_side() {
    let rows = ["##### #", "      #", " ######", "      #", "### ###"];
    assert_eq!(solve_image(&draw_symbols(&rows, 1, 0), "")["moves"], "DLLLLLDDRRRD");
    let scaled = solve_image(&draw_symbols(&rows, 7, 0), "");
    assert_eq!(json!([scaled["start"], scaled["goal"]]), json!([[0, 38], [34, 24]]));
}

#[test]
fn a_caption_is_not_part_of_the_outer_wall() {
    let captioned = [&DETOUR[..], &["         ", "   # # # "]].concat();
    assert_eq!(solve_image(&draw_symbols(&captioned, 3, 4), "")["steps"], 14 + 2 * 17);
}

#[test]
fn walls_may_have_any_color() {
    for symbol in ["b", "g", "r", "="] {
        let rows = DETOUR.map(|row| row.replace('#', symbol));
        assert_eq!(solve_image(&draw_symbols(&rows, 9, 12), "")["steps"], 144, "{symbol}");
    }
}

#[test]
fn scattered_walls_have_no_margin() {
    let rows = ["#.r..", "#.##.", ".##..", ".#..#", "....#", "g...."];
    assert_eq!(solve_image(&draw_symbols(&rows, 1, 0), "")["moves"], "RRRUUURUULL");
}

#[test]
fn a_specified_endpoint_in_a_wall_moves_to_the_floor() {
    run("solve -f steps --start 20,32 --goal 56,25", encode_png(&draw_symbols(&DETOUR, 9, 12)))
        .assert_output(0, &format!("{}\n", 35 + 43 + 50))
        .assert_stderr_contains("21,32");
}

#[test]
fn symbols_are_rejected_by_name() {
    let bytes = encode_png(&draw_symbols(&DETOUR, 1, 0));
    run("solve --wall x", &bytes).assert_rejected("no symbol `x`");
    run("solve --start S", &bytes).assert_rejected("no symbol `S`");
}

//! Grids and literals as people write them. Each case is an input, flags, and the expected moves.

use crate::support::{ROOMS, run};

#[track_caller]
fn assert_moves(cases: &[(&str, &str, &str)]) {
    for (input, flags, moves) in cases {
        let output = run(&format!("solve --format moves {flags}"), input);
        let expected = (i32::from(moves.contains("no path")), format!("{moves}\n"));
        assert_eq!((output.code, output.stdout), expected, "{input:?} {flags}: {}", output.stderr);
    }
}

#[test]
fn text_around_a_grid_is_skipped() {
    let grids = ["5 0 1 0\n1 0 0 8\n", "5010\n1008\n", "5,0,1,0\n1,0,0,8\n", "S.#.\n#..E\n"];
    for grid in grids {
        for above in [
            "Maze",
            "Level 1",
            "Row 1",
            "P1",
            "# 2x4",
            "// x",
            "### Maze ###",
            "-------",
            "迷宫",
            "[Level 1]",
            "Title,,,",
            "2 4",
            "4,2",
            "2x4",
            "(2, 4)",
            "2\n4",
        ] {
            assert_moves(&[(&format!("{above}\n{grid}"), "", "RDRR")]);
        }
        for below in ["# done", "Good luck!", "\x1a", ",,,"] {
            assert_moves(&[(&format!("{grid}{below}\n"), "", "RDRR")]);
        }
    }
    assert_moves(&[("n = 9\nS.#.\n#..E", "", "RDRR")]);
    assert_moves(&[("```text\nS#\n.E\n```", "", "DR")]);
    assert_moves(&[(&format!("Round two\n2 2\n```\n{ROOMS}```\n"), "", "RDL")]);
}

#[test]
fn a_size_line_is_distinguished_from_a_row_of_two_cells() {
    assert_moves(&[
        ("2 2\n5 0\n0 8", "", "RD"),
        ("2 2\n0 0\n0 0", "", "RD"),
        ("2 1\n0 3", "", "DR"),
        ("1 2\n5 8", "", "R"),
        ("3 3\n500\n000\n008", "", "RRDD"),
        ("5 8", "", "R"),
        ("100\nESE", "", "R"),
    ]);
}

#[test]
fn typographic_characters_are_normalized() {
    assert_moves(&[
        ("5\u{a0}0\n−1\u{a0}8", "", "RD"),
        ("５０\n１８", "", "RD"),
        ("5,0;0,0\n1,0;8,0", "", "RD"),
        ("\"5 0\"\n\"1 8\"", "", "RD"),
        ("  S.#\n#.E", "", "RDR"),
    ]);
}

#[test]
fn space_as_floor_fills_short_and_empty_rows() {
    assert_moves(&[
        ("##S#\n#\n###E", "", "DRD"),
        ("S,#,E\n,,\n#,#,#", "", "DRRU"),
        ("#S##\n\n##E#\n####", "", "DRD"),
        ("####\n    \n####", "", "RRR"),
        ("    \n#S##\n#  E\n####\n    ", "", "DRR"),
        ("#,S,#\n#,,#\n#,E,#", "", "DD"),
        ("#\tS\t#\n#\t \t#\n#\tE\t#", "", "DD"),
        ("   ####\n   #  #\n   ####", "--start 1,1 --goal 1,2", "R"),
    ]);
}

#[test]
fn spaces_in_quotes_are_cells() {
    assert_moves(&[
        (r##"{"maze": ["S #", "  #", "# E"]}"##, "", "RDDR"),
        (r###"["S  ", "## ", "E  "]"###, "", "RRDDLL"),
        ("\"S  \",\n\"## \",\n\"E  \",", "", "RRDDLL"),
        ("'S #'\n'# E'", "", "RDR"),
        (r#"{"maze": "   \n # \n   ", "start": [0, 0], "goal": [1, 2]}"#, "", "RRD"),
        (r#"{"maze": "\n  #S#\n  # #\n  #E#\n  ", "goal": [1, 1]}"#, "", "D"),
        (r##"["# # # # #", "# S   E #"]"##, "", "RR"),
    ]);
}

#[test]
fn flags_name_other_symbols() {
    assert_moves(&[
        ("S⬜⬛\n⬛⬜E", "--wall ⬛", "RDR"),
        ("⬜⬜⬜\nS⬛E", "--wall ⬛", "URRD"),
        ("start floor wall\nwall floor end", "--wall wall --start start --goal end", "RDR"),
        ("[[false,true],[false,false]]", "--wall true", "DR"),
        ("[[False, True], [False, False]]", "--wall true", "DR"),
        ("[[false, false], [false, false]]", "--wall true", "RD"),
        ("255 0\n255 255", "--wall 0", "DR"),
        ("2 2 2\n0 0 0\n2 2 2", "--open 0", "RR"),
        ("5 1 8\n0 -1 0", "--wall -1", "RR"),
        ("@.\n#X", "--start @ --goal X", "RD"),
        ("S.\n#E", "--start E --goal S", "UL"),
        ("5 0 5\n0 0 8", "--start 0,0", "RRD"),
    ]);
}

#[test]
fn dots_are_goals_only_in_pac_man_layouts() {
    assert_moves(&[("%%%%%%\n%.P .%\n%%%%%%", "", "L"), ("%%%%%\n%S.E%\n%%%%%", "", "RR")]);
}

#[test]
fn brackets_make_the_rows_of_a_literal() {
    for literal in [
        "np.array([[5., 0.],\n  [1., 8.]], dtype=float)",
        "int[][] m = new int[][]{{5,0},{1,8}};",
        "import sys\nm = [\n  [5, 0],  # top\n  [1, 8],  # [bottom]\n]\nstart = (0, 0)",
        "int m[2][2] =\n{\n  {5, 0}, // a\n  /* b */ {1, 8},\n};",
        "let m = vec![vec![5,0],vec![1,8]];",
        "const M: [[u8; 2]; 2] = [\n[5, 0],\n[1, 8]];",
        "let m: &[&[u8]] = &[&[5, 0], &[1, 8]];",
        "int[][] m = {new int[]{5,0}, new int[] {1,8}};",
        "((5,0),(1,8))",
        "[5 0; 1 8]",
        "start = [1, 1];\nmaze = [5, 0;  % top\n        1, 8];",
        "m = [\n  5 0;\n  1 8;\n];",
        "2 2\n[5, 0]\n[1, 8]",
        "[['S' ' ']\n ['#' 'E']]",
        r#"[["S"," "],["\u2588","E"]]"#,
        "char *m[] = {\"S.\", \"#E\"};",
    ] {
        assert_moves(&[(literal, "", "RD")]);
    }
}

#[test]
fn line_art_is_counted_in_rooms() {
    assert_moves(&[
        ("+-+-+\n|   |\n+-+ +\n|   |\n+-+-+", "", "RD"),
        ("+--+  +\n|     |\n+  +--+\n      |\n+--+--+", "", "LD"),
        ("  +--+--+\n  S     |\n  +--+  +\n  |     E\n  +--+--+", "", "RD"),
        ("+---+---+\n|       |\n| S     |\n+---+   +\n| E     |\n|       |\n+---+---+", "", "RDL"),
        (&ROOMS.replace('\n', "\n\n"), "", "RDL"),
        (ROOMS, "--start -1,-1 --goal 0,0", "UL"),
    ]);
}

#[test]
fn records_hold_arrays_rows_or_strings() {
    assert_moves(&[
        (r#"{"maze": ["   ", " # ", "   "], "start": [0, 0], "goal": [[2, 2], [2, 0]]}"#, "", "DD"),
        (r#"{"maze": [[0, 0], [1, 0]], "start": [0.0, 0], "goal": ["-1", "-1"]}"#, "", "RD"),
        (r#"{"maze": "000", "start": [0, 0], "goal": [0, 2]}"#, "--goal 0,1", "R"),
        (r#"{"maze": ["5", "0", "8"]}"#, "", "DD"),
        (r#"{"maze": ["+-+-+", "|S E|", "+-+-+"]}"#, "", "R"),
        ("[[5,8]]\n[[8,5]]", "", "R\nL"),
        ("[\n{\"maze\": \"58\"},\n{\"maze\": \"85\"}\n]", "", "R\nL"),
        ("{\n \"maze\": \"58\"\n}\n{\n \"maze\": \"85\"\n}", "", "R\nL"),
    ]);
}

#[test]
fn any_number_of_solid_rows_may_come_first() {
    assert_moves(&[(&("# # # #\n".repeat(20_000) + "# S . E\n"), "", "RR")]);
}

#[test]
fn a_stated_space_is_a_cell_and_never_a_margin() {
    for (input, moves) in
        [("S #\n# E", "RDR\n"), ("   \nS#E", "URRD\n"), ("S,#,E\n,,\n\n", "DRRU\n")]
    {
        let mut command = std::process::Command::new(crate::support::BINARY);
        command.args(["solve", "-f", "moves", "--open", " "]);
        crate::support::run_with_stdin(command, input.as_bytes()).assert_output(0, moves);
    }
}

#[test]
fn blank_space_is_margin_only_outside_an_outer_wall() {
    assert_moves(&[
        ("S  \n## \nE  ", "", "RRDDLL"),
        ("S, , \n#,#, \nE, , ", "", "RRDDLL"),
        ("  S\n ##\n  E", "", "LLDDRR"),
        ("   \nS#E", "", "URRD"),
        ("S,#,E\n,,", "", "DRRU"),
        (" #S\n ##\n  E", "--start 0,0", "DDRR"),
        ("  #S#  \n  ###  \n  #E#  ", "", "no path"),
    ]);
}

#[test]
fn a_line_that_could_be_a_row_is_one() {
    assert_moves(&[
        ("S#E\n~~~", "--open ~", "DRRU"),
        ("S#E\n~~~", "", "DRRU"),
        ("\"5,0\",\"1,0\",\"8,0\"\n\"0,0\",\"0,0\",\"0,0\"", "--wall 1", "DRRU"),
    ]);
}

#[test]
fn a_comma_and_a_space_delimit_cells_at_any_width() {
    for width in [3, 300, 342, 1500, 70_000] {
        let row = |first: &str, last: &str| format!("{first}, {}{last}\n", "0, ".repeat(width - 2));
        run("solve -f steps", row("5", "1") + &row("1", "8"))
            .assert_output(0, &format!("{width}\n"));
    }
}

#[test]
fn markers_walls_and_floors_are_inferred() {
    assert_moves(&[
        ("m.#\n#.c", "", "RDR"),
        ("+0*\n*0-", "", "RDR"),
        ("🐭⬜⬛\n⬛⬜🧀", "", "RDR"),
        ("E.#\n#.@", "", "LUL"),
        ("#####\n..#.#\n#..F#\n#####", "", "RDRR"),
        ("11111\n1S  1\n111E1\n11111", "", "RRD"),
        ("S=#\n#=E", "", "RDR"),
        ("S.@\n@.E", "", "RDR"),
        ("WWWWW\nWS~~W\nWWWEW\nWWWWW", "", "RRD"),
        ("1,1,1,1\n1,5,,1\n1,1,8,1", "", "RD"),
        ("11111\n1PC01\n111E1\n11111", "", "RRD"),
        ("[[np.int64(5), np.int64(0)], [np.int64(1), np.int64(8)]]", "", "RD"),
    ]);
    run("solve", "m=#\n#=c")
        .assert_stderr_contains("`#` is read as wall and `=` as floor; the start 0,0 and goal 1,2");
}

#[test]
fn the_labels_of_a_data_frame_are_no_cells() {
    assert_moves(&[
        ("   0  1  2\n0  5  0  1\n1  1  0  8\n\n[2 rows x 3 columns]", "", "RDR"),
        (",0,1,2\n0,5,0,1\n1,1,0,8", "", "RDR"),
        (",0,1\n0,5,0\n1,1,8", "", "RD"),
        ("0,1,2,3\n0,0,1,1\n1,0,0,0", "", "RDRR"),
        (",a,b,c\n0,5,0,1\n1,1,0,8", "", "RDR"),
        ("\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5,0,1\n\"2\",1,0,8", "", "RDR"),
        ("0 1 2\n0 0 0\n3 0 0", "", "DLLD"),
    ]);
}

#[test]
fn numbers_around_a_grid_declare_its_endpoints() {
    let grid = "#####\n..#..\n#...#\n#####\n";
    assert_moves(&[
        (&format!("4 5\n1 0\n1 4\n{grid}"), "", "RDRRUR"),
        (&format!("{grid}1,4\n1,0"), "", "LDLLUL"),
        (&format!("{grid}1 2 5 2"), "", "RDRRUR"),
        (&format!("7 7 7\n{grid}42"), "--start 1,0 --goal 1,1", "R"),
    ]);
    run("solve", "0 1\n1 2\n...\n...\n...").assert_rejected("more than one notation");
}

#[test]
fn a_file_may_hold_several_mazes() {
    let mazes = run("generate -n 3 --seed 1", "").stdout;
    let records = run("generate -n 3 --seed 1 -f json", "").stdout;
    run("solve", mazes).assert_output(0, &run("solve", records).stdout);
    run("solve -f moves", "2\n1 3\nS.E\n2 2\nS#\n.E\n0 0\n").assert_output(0, "RR\nDR\n");
    run("solve -f moves", "S.\n#E\n\nS.\n.\n#E\n\nS#\n.E")
        .assert_output(2, "RD\nerror\nDR\n")
        .assert_stderr_contains(":5:");
    run("solve -f moves", "3\n1 3\nS.E\n2 2\nS#\n.E")
        .assert_output(2, "RR\nDR\nerror\n")
        .assert_stderr_contains("declares 3 mazes but holds 2");
    run("solve -f moves", format!("{ROOMS}\n{ROOMS}")).assert_output(0, "RDL\nRDL\n");
    assert_moves(&[("S#E\n.#.\n\n...", "", "DDRRUU")]);
}

#[test]
fn from_skips_detection() {
    assert_moves(&[("+..-\n#...", "--from grid", "RRR"), ("D53\nD56", "--from hex", "RRD")]);
    run("solve --from picture", "5 8").assert_rejected("not a PNG");
    run("solve --from records", "5 8").assert_rejected("bad JSON");
}

#[test]
fn small_and_unusual_files_keep_their_rows() {
    let walled = "#####\n    #\n### #\n#    \n#####\n";
    assert_moves(&[
        ("S#E\n   \n\n   \nS#E", "", "DRRU\nURRD"),
        ("2\n3 4\n1111\n1581\n1111\n3 4\n1111\n1851\n1111\n0 0", "", "R\nL"),
        (" S# \n ###\n E##", "", "LDDR"),
        ("BB\nC6\n\nBB\nC6", "", "DR\nDR"),
        (&format!("{walled}\n{walled}"), "", "RRRDDR\nRRRDDR"),
        ("[[5 8]\n [0 0]]\n\n[[8 5]\n [0 0]]", "", "R\nL"),
        ("start: 0,0\ngoal: 0,3\n.#..\n.#.#\n...#", "", "DDRRUUR"),
        ("0,0,1,0\n1,0,1,0\n2,0,1,0\n3,0,0,0", "", "DDDRR"),
        ("A,B,C\n5,1,8\n0,0,0", "", "DRRU"),
        ("#  #  #  #  #\n#  S  #  E  #\n#           #\n#  #  #  #  #", "", "DRRU"),
        ("%%%%%%\n% %  %\n%    %\n%P% .%\n%%%%%%", "", "URRRD"),
        ("%,%,%,%\n%,P, ,%\n%, ,.,%\n%,%,%,%", "", "RD"),
        ("#1\n####\n#SE#\n####", "", "R"),
        ("P1\n0P00\n01E0", "", "RD"),
        ("S,wall,E\nopen,open,open", "--wall wall", "DRRU"),
        ("5 5\n#####\n#   #\n### #\n#   #\n#####\n1 1 3 3", "--start 1,1 --goal 3,3", "RRDD"),
        ("1111111\n  1   1\n1 111 1\n1      \n1111111", "", "RDDRRRRR"),
        ("5 7\n1111111\n121   1\n1 111 1\n1    31\n1111111", "", "DDRRRR"),
        ("[['S' '#' 'E']\n [' ' ' ' ' ']]", "", "DRRU"),
    ]);
    run("solve", "S#E\n.#.\nqrz").assert_rejected(":3:1: unknown symbols `q`, `r`, `z`");
    run("solve --start 0,0 --goal 0,2", "3 4\n0 0 0 2\n0 1 0 0\n0 1 0 1\n0 0 0 0")
        .assert_rejected("says 3x4 but the grid is 4x4");
}

#[test]
fn a_row_of_blank_floor_divides_no_maze() {
    assert_moves(&[
        ("#  # #\n      \n# ## #\n      ", "--start 0,1 --goal 3,1", "DDD"),
        ("S,#, \n\n , , \n\n#,#,E", "", "DRRD"),
        ("S# \n  E\n\n#  \n   \nS#E", "", "DRR\nURRD"),
        ("%,%,%,%,%\n%,P, , ,%\n%,%,%,.,%", "", "RRD"),
        ("% % % % %\n% P     %\n% % % . %", "", "RRD"),
    ]);
    run("solve", "  # \n#   \n\n  # \n#   ").assert_rejected(":4:1: an empty line divides");
}

#[test]
fn declared_endpoints_must_match_the_markers() {
    assert_moves(&[
        ("S.#\n#.E\n0 0 1 2", "", "RDR"),
        ("1 1 3 2\nS.#\n#.E", "", "RDR"),
        ("S, ,#\n#, ,E\n0 0 1 2", "--wall #", "RDR"),
        ("S.#\n#..\n0 0 1 2", "", "RDR"),
        ("2 3\n..#\n#..\n0 0 1 2", "", "RDR"),
    ]);
    run("solve", "S.#\n#.E\n0 1 1 1")
        .assert_rejected("the endpoints 0,1 and 1,1 fit the grid in no notation");
    run("solve", "5 0\n0 8\n\n5 0 0\n0 1 0\n0 0 8")
        .assert_rejected(":1:1: the endpoints 5,0 and 0,8 fit");
}

#[test]
fn a_short_last_row_of_zeros_is_not_a_terminator() {
    run("solve", "0 0 0\n1 0 0\n0 0").assert_rejected(":3:1:");
    assert_moves(&[("2 3\n0 0 1\n1 0 0\n0 0", "", "RDR"), ("3,2\n.,#\n.,#\n.,.", "", "DDR")]);
}

#[test]
fn a_short_first_row_is_rejected_even_with_stated_endpoints() {
    let rows = "0 0 1 1 1 0 1\n1 1 0 1 1 8 0\n0 1 0 1 0 1 0";
    run("solve --start 0,0 --goal 1,1", format!("0 0 0 0 0 5\n{rows}")).assert_rejected(":1:");
    let words = "open;open\nopen;wall;open\nopen;open;open\nwall;open;open";
    run("solve --wall wall --start 0,0 --goal 1,1", words).assert_rejected(":1:");
}

#[test]
fn a_line_of_only_delimiters_is_skipped_at_any_width() {
    for width in [4, 2000] {
        let (floor, blank) = ("0;".repeat(width - 2), ";".repeat(width - 1));
        run("solve -f steps", format!("5;{floor}1\n1;{floor}8\n{blank}"))
            .assert_output(0, &format!("{width}\n"));
    }
}

#[test]
fn labeled_endpoints_are_used() {
    let literal = "maze = [[0,0,0],\n[1,0,0]]";
    for endpoints in [
        "start 0 2\nend 1 1",
        "Start: (0,2), Goal: (1,1)",
        "Starting point: (0, 2)\nEnd point: (1, 1)",
        "source: 0,2\ndestination: 1,1",
        "From (0,2) to (1,1)",
        "# start: 0,2\n# goal: 1,1",
        "start = (0, 2)\nend = [1, 1]\nprint(bfs(maze, start, end))",
        "0 2 1 1",
    ] {
        for maze in ["...\n#..", literal] {
            let inputs = [format!("{maze}\n{endpoints}"), format!("{endpoints}\n{maze}")];
            inputs.iter().for_each(|input| assert_moves(&[(input, "", "LD")]));
        }
    }
    assert_moves(&[
        (&format!("{literal}, start = [0,2], destination = [1,1]"), "", "LD"),
        ("Start at 5, end at 8\n5 0\n1 8", "", "RD"),
        (r##"{"maze": ["...", "#.."], "entrance": [0, 2], "exit": {"x": 1, "y": 1}}"##, "", "LD"),
        (r##"{"maze": ["...", "#.."], "source": "S", "target": "RRD"}"##, "", "RRD"),
    ]);
    let (grid, endpoints) = ("...\n#..\n", ["start: 0,2\ngoal: 1,1\n", "start: 0,1\ngoal: 0,0\n"]);
    assert_moves(&[
        (&(grid.to_owned() + &endpoints.join(grid)), "", "LD\nL"),
        (&(endpoints.join(grid) + grid), "", "LD\nL"),
    ]);
    let log = "from (0,0) to (0,1)\nfrom (0,1) to (1,1)";
    assert_moves(&[(&format!("S..\n#.E\n{log}"), "", "RRD")]);
    run("solve", format!("{grid}{log}"))
        .assert_rejected(":4:1: this declares the start 0,1, which conflicts");
    run("solve", "...\n#..\nstart: 0,1")
        .assert_rejected(":3:1: this declares the start 0,1 but not the other");
}

#[test]
fn words_between_blanks_are_cells_in_any_case() {
    for [wall, open] in [["True", "False"], ["TRUE", "FALSE"]] {
        let rows =
            [[open, open, wall], [open, open, open], [wall, wall, open]].map(|row| row.join(" "));
        let (plain, printed) = (rows.join("\n"), format!("[[{}]]", rows.join("]\n [")));
        assert_moves(&[(&plain, "--wall true", "RDRD"), (&printed, "--wall true", "RDRD")]);
    }
}

#[test]
fn a_header_that_repeats_begins_another_table() {
    let table = "0,1,2,3\n0,1,1,0\n0,0,0,0\n";
    for between in ["", "\n"] {
        assert_moves(&[(&[table, table].join(between), "", "DRRR\nDRRR")]);
    }
}

#[test]
fn a_line_of_many_unknown_symbols_is_a_title() {
    for title in ["CS 101 - HW 3\n", "10/12/2024\n", "# by Bob"] {
        assert_moves(&[(&format!("{title}\n#####\n#S.E#\n#####"), "", "RR")]);
    }
}

#[test]
fn layout_flags_state_what_detection_cannot_find() {
    assert_moves(&[
        ("5/0/1\n1/0/8", "--delimiter /", "RDR"),
        ("S\t.\t#\n#\t.\tE", "--delimiter tab", "RDR"),
        ("S #\n# E", "--delimiter none", "RDR"),
        ("SS..[]\n[]..EE", "--cell-width 2 --wall []", "RDR"),
        ("0 0 0\n5 0 1\n1 0 8\n0 0 0", "--skip-lines 1 --skip-footer 1 --start 0,0", "RDR"),
        ("S.#\r\n#.E\r\n...\r\n\r\n", "--skip-footer 1 --goal -1,-1", "RDR"),
        ("first: 5 0 1\nsecond: 1 0 8", "--skip-columns 1", "RDR"),
        ("a|S.# top\nb|#.E bottom", "--delimiter none --skip-columns 2 --columns 3", "RDR"),
        ("0,1,2\n0,0,0", "--skip-lines 0 --wall 1 --start 0,0 --goal 0,2", "DRRU"),
    ]);
    run("solve --delimiter ab", "5 8").assert_rejected("expected one character");
    run("solve --delimiter , --cell-width 2", "5,8").assert_rejected("--cell-width has no effect");
    run("solve --skip-lines 1", "P1\n2 1\n0 0\n")
        .assert_rejected("--skip-lines has no effect on an image");
}

#[test]
fn strict_reading_infers_nothing() {
    assert_moves(&[
        ("5 0 1\n1 0 8", "--strict", "RDR"),
        ("5 8\n\n8 5", "--strict", "R\nL"),
        ("S.#\n#.E", "--strict --delimiter none --wall # --start S --goal E", "RDR"),
        ("m = [[5, 0], [1, 8]]", "--strict --from literal", "RD"),
    ]);
    run("solve --strict", "S . #\n# . E").assert_rejected("unknown symbols `S`, `.`, `#`, `E`");
    run("solve --strict", "2 3\n5 0 1\n1 0 8").assert_rejected(":2:5: this row has 3 cells");
    run("solve --strict", "0 0\n1 0").assert_rejected("infers no endpoints");
    run("solve --strict", "[[5,0],[1,8]]").assert_rejected("unknown symbol");
}

#[test]
fn ranges_name_any_number_of_symbols() {
    let tile_ids: Vec<String> = (100..400).map(|id| id.to_string()).collect();
    let floor = vec!["7"; tile_ids.len() + 1].join(",");
    let grid = format!("{floor}\n{},7\n{floor}", tile_ids.join(","));
    for (flags, steps) in [("--open 7", 602), ("--wall 100-399", 602), ("--wall 100-349", 502)] {
        run(&format!("solve -f steps --start 0,0 --goal 2,0 {flags}"), &grid)
            .assert_output(0, &format!("{steps}\n"));
    }
    assert_moves(&[
        ("0.1 0.5 0\n0.2 0.49 0", "--wall 0.5-1 --start 0,0 --goal 0,2", "DRRU"),
        ("0 -3 0\n0 -9 0", "--wall -5--1 --start 0,0 --goal 0,2", "DRRU"),
        ("0 4 0\n0 6 0", "--wall 1-9 --open 6 --open 0 --start 0,0 --goal 0,2", "DRRU"),
    ]);
    run("solve --wall 1-5 --open 5-9", "0 1").assert_rejected("`1-5` two different roles");
}

#[test]
fn cells_may_be_wide_bracketed_or_between_pipes() {
    let doubled = "##########\n##S     ##\n######  ##\n##E     ##\n##########";
    assert_moves(&[
        (doubled, "", "RRDDLL"),
        (&doubled.replace('#', "█"), "", "RRDDLL"),
        (doubled, "--cell-width 1", "RRRRDDLLLL"),
        ("[S][ ][#]\n[#][ ][E]", "", "RDR"),
        ("5|0|1\n1|0|8", "", "RDR"),
        ("| S | . | # |\n| # | . | E |", "", "RDR"),
        ("007 255 007\n007 007 007", "--wall 255 --start 0,0 --goal 0,2", "DRRU"),
        ("\"S\",\",\",\"E\"\n\".\",\".\",\".\"", "--wall ,", "DRRU"),
    ]);
    run("solve", doubled).assert_stderr_contains("each cell is read as 2 characters wide");
}

#[test]
fn legend_lines_give_symbols_their_roles() {
    assert_moves(&[
        ("1 = open\nS 0 E\n1 1 1", "", "DRRU"),
        ("S 0 E\n1 1 1\nLegend: 0 - wall, 1 - path", "", "DRRU"),
        ("E: entrance; S: exit\nS.#\n#.E", "", "LUL"),
        ("start = '@', goal = '!'\n!.#\n#.@", "", "LUL"),
        ("3x4# .ab\n#b##\n#  a\n####", "", "LLU"),
        ("1 = open\nS 0 E\n1 1 1", "--wall 1", "RR"),
    ]);
}

#[test]
fn other_conventions_are_recognized() {
    assert_moves(&[
        ("**X\nX**", "", "RDR"),
        ("xxxxx\nxs**x\nxxxex\nxxxxx", "", "RRD"),
        ("0 0 0\n0 1 1\n0 1 0", "", "no path"),
        ("-------\n|S |  |\n|  |E |\n|     |\n-------", "", "RDDRRU"),
        ("         #####\nSTART-->   # #\n         #     <--END\n         #####", "", "RDRRR"),
        ("0 goal\n0 1\n0 start", "", "LUUR"),
        ("#######\n#S.C.E#\n########", "", "RRRR"),
        ("[array([5, 0], dtype=int8), array([1, 8], dtype=int8)]", "", "RD"),
        ("Out[1]:\narray([[b'S', b'.'],\n       [b'#', b'E']], dtype='|S1')", "", "RD"),
        ("[[np.False_, np.True_], [np.False_, np.False_]]", "--wall true", "DR"),
    ]);
}

#[test]
fn zero_is_the_wall_only_with_evidence() {
    let enclosed_by_zeros = "0 0 0 0 0\n0 S 1 1 0\n0 0 1 1 0\n0 1 1 E 1\n0 0 0 1 0";
    run("solve -f moves", enclosed_by_zeros)
        .assert_output(0, "RRDD\n")
        .assert_stderr_contains("`0` is read as wall and `1` as floor");
    run("solve", "S 1 0\n1 1 1\n0 1 E").assert_rejected("`--wall 0` if `0` is the wall");
    run("solve", "1 1 0\n0 1 0\n0 1 1").assert_rejected("`--wall 0` if `0` is the wall");
    assert_moves(&[
        ("5 1 0\n1 1 1\n0 1 8", "", "no path"),
        ("1 1 1 1 1\n1 S 1 E 1\n1 0 1 0 1", "", "no path"),
    ]);
}

#[test]
fn numbers_and_symbols_may_be_weights() {
    for (input, flags, length) in [
        ("191\n111", "--weights", "3"),
        ("1,2,3\n4,5,6\n7,8,9", "--weights", "20"),
        ("1 250.5\n300 1000", "--weights", "1250.50000000"),
        ("191\n181\n111", "--weights --wall 8-9 --goal 0,2", "6"),
        ("1 0 1\n9 9 1", "--weights --weight 0=0", "2"),
        ("S 7 E\n# # #", "--weights", "8"),
        ("S~E\n.^.", "--weight ~=9 --weight ^=2.5", "5.50000000"),
        ("SfE\n.F.", "--weight f=9 --weight F=2", "5"),
        ("+--+--+--+\n|S  ~  E |\n+--+--+--+", "--weight ~=4", "5"),
    ] {
        run(&format!("solve -f length {flags}"), input).assert_output(0, &format!("{length}\n"));
    }
    run("solve --weights", "1 0\n1 1").assert_rejected(":1:3: `0` is not a weight");
    run("solve --weights", "1 -2\n1 1").assert_rejected("`--wall -2` if `-2` is a wall");
    run("solve --weights", "1 1 1\n1 nan 1\n1 1 1").assert_rejected("`nan` is not a weight");
    run("solve --weights", "S.\n#E").assert_rejected("no cell holds one");
    run("solve --weight w=2", "S.\n#E").assert_rejected("no cell holds `w`");
    run("solve --weight ~=2", "S~^\n#^E").assert_rejected("unknown symbol `^`");
}

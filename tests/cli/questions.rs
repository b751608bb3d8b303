//! `--count`, `--via`, `--collect`, `--closest` and `--animate`.

use serde_json::json;

use crate::support::{BLOCKED, ROOMS, SMALL, TestDirectory, run};

const OPEN: &str = "S..\n...\n..E\n";
const RING: &str = "....\n.##.\n....\n";

#[test]
fn the_path_count_appears_in_every_format() {
    run("solve --count", "S.\n.E")
        .assert_output(0, "Path:\n(0,1) (1,1) \ntotal steps:2\nshortest paths: 2\n");
    run("solve --count -f steps", OPEN)
        .assert_output(0, "4\n")
        .assert_stderr_contains("shortest paths: 6");
    assert!(run("solve --count -f picture", OPEN).stdout.ends_with("shortest paths: 6\n"));
    let get_count = |args: &str, maze: &str| {
        run(&format!("solve --count -f json {args}"), maze).parse_json_lines()[0]["paths"].clone()
    };
    assert_eq!(get_count("", OPEN), "6");
    assert_eq!(get_count("--diagonal", OPEN), "1");
    assert_eq!(get_count("", BLOCKED), "0");
    assert_eq!(get_count("", "+--+--+\n|S    |\n+  +  +\n|    E|\n+--+--+\n"), "2");
    // 78 choose 39.
    let open_grid = format!("{}\n", ".".repeat(40)).repeat(40);
    assert_eq!(get_count("--start 0,0 --goal -1,-1", &open_grid), "27217014869199032015600");
    let directory = TestDirectory::with_files(&[("maze", OPEN)]);
    assert_eq!(
        directory.run("solve maze --queries - --count -f json", "0,0 1,2").parse_json_lines()[0]["paths"],
        "3"
    );
}

#[test]
fn waypoints_are_visited_in_the_order_given() {
    let solve = |args: &str| run(&format!("solve --start 0,0 --goal 0,3 {args}"), RING);
    solve("--via 2,0 -f steps").assert_output(0, "7\n");
    solve("--via 0,2 --via 0,1 -f moves").assert_output(0, "RRLRR\n");
    solve("--via -1,-1 -f moves").assert_output(0, "RRRDDUU\n");
    solve("--via 2,0 --diagonal=corner -f length").assert_output(0, "6.41421356\n");
    solve("--via 2,0 -f picture").assert_output(0, "S     G\n↓ ████↑\nX → → ↑\ntotal steps:7\n");
    solve("--via 1,1").assert_rejected("the waypoint 1,1 is a wall");
    solve("--via 9,9").assert_rejected("the waypoint 9,9 is outside");
    solve("--via 0.5,1").assert_rejected("the waypoint 0.5,1 is not a cell");
    solve("--via C").assert_rejected("two numbers");
    run("solve --via 1,1 --via 0,0 -f moves", ROOMS).assert_output(0, "RDULRDL\n");
    run("solve --xy --one-based --via 4,1", "SE#.")
        .assert_output(1, "no path\n")
        .assert_stderr_contains("4,1 cannot be reached");
}

#[test]
fn every_question_takes_several_starts() {
    let solve = |args: &str| run(&format!("solve --start 0,0 --start 2,3 {args}"), RING);
    solve("--goal 0,2 -f moves").assert_output(0, "RR\n");
    solve("--goal 0,2 --via 2,2 -f moves").assert_output(0, "LRUUL\n");
    solve("--goal 1,2 --closest -f moves").assert_output(1, "L\n");
    run("solve --start 0,0 --start 0,2 --goal 0,1 --count -f steps", "...")
        .assert_output(0, "1\n")
        .assert_stderr_contains("shortest paths: 2");
}

#[test]
fn items_are_collected_in_the_best_order() {
    run("solve --start S --goal S --collect C -f steps", "S..C\n.##.\nC..C")
        .assert_output(0, "10\n");
    run("solve --collect G -f moves", "G.S.EG").assert_output(0, "LLRRRRRL\n");
    run("solve --collect 7 -f moves", r#"{"maze":[[7,5,8],[0,1,0]]}"#).assert_output(0, "LRR\n");
    run("solve --collect o -f moves", "+--+--+\n|S  E |\n+  +--+\n|   o |\n+--+--+\n")
        .assert_output(0, "DRLUR\n");
    run("solve --collect . --goal . -f moves", "%%%%%%\n%.P .%\n%%%%%%").assert_output(0, "LRRR\n");
    run("solve --collect C --diagonal -f moves", "S..\n...\nE.C").assert_output(0, "DR DR L L\n");
}

#[test]
fn items_may_be_too_many_missing_or_unreachable() {
    let create_row = |item_count: usize| format!("CS{}E", ".C".repeat(item_count - 1));
    run("solve --collect C -f steps", create_row(20)).assert_output(0, "41\n");
    run("solve --collect C", create_row(21))
        .assert_rejected("21 items, and --collect takes at most 20");
    run("solve --collect C", "SCE#C")
        .assert_output(1, "no path\n")
        .assert_stderr_contains("0,4 cannot be reached");
    run("solve --collect C", "SC#E").assert_output(1, "no path\n");
    run("solve --collect C", OPEN).assert_rejected("no cell holds `C`");
    run("solve --collect # --wall #", "S#E").assert_rejected("--collect");
    run("solve --collect C", run("generate --size 11x11 -f png", "").stdout_bytes)
        .assert_rejected("--via");
}

#[test]
fn a_route_to_the_closest_cell_is_exit_1() {
    run("solve --closest -f moves", "S..#E")
        .assert_output(1, "RR\n")
        .assert_stderr_contains("the closest cell is 0,2");
    run("solve --closest -f moves", SMALL).assert_output(0, "RDR\n");
    run("solve --closest -f moves", "+--+--+--+\n|S    |E |\n+--+--+--+\n").assert_output(1, "R\n");
    run("solve --closest --diagonal=always -f moves", "S####\n#.##E").assert_output(1, "DR\n");
    let solve = |args: &str| run(&format!("solve --start 2,0 -f moves {args}"), RING);
    solve("--goal 1,2 --closest").assert_output(1, "RR\n");
    solve("--goal 1,2").assert_rejected("is a wall");
    solve("--goal 7,7 --closest").assert_rejected("outside");
    let result = &run("solve --closest -f json", "S..#E").parse_json_lines()[0];
    assert_eq!(json!([result["solved"], result["goal"], result["steps"]]), json!([false, null, 2]));
}

/// Returns the composited image after each frame.
fn decode_frames(gif: &[u8]) -> Vec<image::RgbaImage> {
    use image::AnimationDecoder;
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
    decoder.into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

#[test]
fn the_last_frame_of_a_gif_is_the_still_image() {
    for (args, maze) in
        [("", OPEN), ("--search dfs", OPEN), ("--diagonal", OPEN), ("", ROOMS), ("", BLOCKED)]
    {
        let directory = TestDirectory::with_files(&[]);
        let animation = directory.run(&format!("solve --scale 9 --animate -o a.gif {args}"), maze);
        let still = directory.run(&format!("solve --scale 9 --explored -f png {args}"), maze);
        animation.assert_output(still.code, "");
        let frames = decode_frames(&directory.read("a.gif"));
        assert!(
            frames[frames.len() - 1]
                == image::load_from_memory(&still.stdout_bytes).unwrap().into_rgba8()
        );
        let count_unvisited =
            |frame: &image::RgbaImage| frame.pixels().filter(|pixel| pixel.0 == [255; 4]).count();
        assert!(
            frames.is_sorted_by(|before, after| count_unvisited(before) >= count_unvisited(after))
        );
        assert!(count_unvisited(&frames[0]) > count_unvisited(&frames[frames.len() - 2]));
    }
}

#[test]
fn a_gif_is_at_most_2048_pixels_wide() {
    let corridor = format!("S{}E", ".".repeat(100_000));
    let frames = decode_frames(&run("solve --animate -f gif", corridor).stdout_bytes);
    assert!((1000..=2048).contains(&frames[0].width()));
}

#[test]
fn a_pipe_gets_only_the_last_frame() {
    let still = run("solve --explored -f picture", OPEN);
    run("solve --animate", OPEN)
        .assert_output(0, &still.stdout)
        .assert_stderr_contains("only the last frame");
}

#[test]
fn conflicting_flags_are_rejected() {
    for args in [
        "--via 0,1 --collect C",
        "--via 0,1 --count",
        "--via 0,1 --animate",
        "--collect C --closest",
        "--collect C --explain",
        "--count --closest",
        "--count --search dfs",
        "--animate --queries q",
        "--diagonal --order DRUL",
        "--diagonal --search dfs",
        "--explain --diagonal=always",
        "--explain --break-walls 1",
        "--count --turn-cost 1",
        "--collect C --break-walls 1",
        "--search dfs --turn-cost 1",
    ] {
        run(&format!("solve {args}"), OPEN).assert_rejected("cannot be used with");
    }
    run("solve --animate -f json", OPEN).assert_rejected("-o FILE.gif");
    run("solve --animate a b", "").assert_rejected("only one file");
    run("solve -o a.gif", OPEN).assert_rejected("add --animate");
}

#[test]
fn help_begins_with_five_options() {
    let help = run("solve -h", "").stdout;
    let lines =
        help.lines().skip_while(|&line| line != "Options:").take_while(|line| !line.is_empty());
    let flags = lines.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
    assert_eq!(
        flags.collect::<Vec<_>>(),
        ["--format", "--output", "--start", "--goal", "--wall", "--help"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn sigint_ends_an_animation_and_resets_the_colors() {
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty;

    let flags = pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY | pty::OpenptFlags::CLOEXEC;
    let mut terminal = std::fs::File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&terminal).unwrap();
    let mut child = std::process::Command::new(crate::support::BINARY)
        .args(["solve", "mazes/laby.txt", "--animate", "--color", "always"])
        .stdout(pty::ioctl_tiocgptpeer(&terminal, flags).unwrap())
        .spawn()
        .unwrap();
    let mut received = vec![0];
    terminal.read_exact(&mut received).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    // Reading a pseudoterminal fails once its last writer has closed it.
    terminal.read_to_end(&mut received).unwrap_err();
    assert!(received.ends_with(b"\x18\x1b[0m\r\n"));
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
}

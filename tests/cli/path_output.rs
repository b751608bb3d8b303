//! Waypoints, total costs, broken walls and meters in the results of `solve`.

use serde_json::json;

use crate::support::{ROOMS, TestDirectory, run};

/// A ROS map of 3 by 4 cells of 0.25 m, with a wall in the middle of the bottom two rows.
const ROS_MAP: [(&str, &str); 2] = [
    (
        "map.yaml",
        "image: map.pgm\nresolution: 0.25\norigin: [-0.5, 1.0, 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
    ),
    ("map.pgm", "P2\n4 3\n255\n254 254 254 254\n254 0 0 254\n254 0 0 254\n"),
];
const SOLVE_ROS_MAP: &str = "solve map.yaml --start -0.4,1.1 --goal 0.4,1.1";

#[test]
fn waypoints_are_the_endpoints_and_the_turns() {
    let maze = "S...#\n###..\n####E\n";
    run("solve -f waypoints", maze).assert_output(0, "row,col\n0,0\n0,3\n1,3\n1,4\n2,4\n");
    run("solve -f waypoints --diagonal=corner --xy --one-based", maze)
        .assert_output(0, "x,y\n1,1\n3,1\n5,3\n");
    run("solve -f waypoints --via 0,3", "S.E.").assert_output(0, "row,col\n0,0\n0,3\n0,2\n");
    run("solve -f waypoints --goal 0,0", maze).assert_output(0, "row,col\n0,0\n");
    run("solve -f waypoints", "S#E").assert_output(1, "row,col\n");
    TestDirectory::with_files(&[("a", "S..E"), ("=b,c", "E.S")])
        .run("solve a =b,c -f waypoints", "")
        .assert_output(0, "source,row,col\na,0,0\na,0,3\n\"./=b,c\",0,2\n\"./=b,c\",0,0\n");
}

#[test]
fn costs_add_a_total_to_text_and_a_length_to_json() {
    run("solve --weights", "1 9\n2 3\n")
        .assert_output(0, "Path:\n(1,0) (1,1) \ntotal steps:2\ntotal cost:5\n");
    run("solve --turn-cost 0.5", "S.\n#E\n")
        .assert_output(0, "Path:\n(0,1) (1,1) \ntotal steps:2\ntotal cost:2.50000000\n");
    run("solve --turn-cost 1", "S#E").assert_output(1, "no path\n");
    let result = &run("solve --weights -f json", "1 9\n2.25 3\n").parse_json_lines()[0];
    assert_eq!((&result["steps"], &result["length"]), (&json!(2), &json!(5.25)));
}

#[test]
fn json_lists_the_broken_walls() {
    let list_walls = |args: &str, maze: &str| {
        run(&format!("solve -f json --break-walls 1 {args}"), maze).parse_json_lines()[0]["broken_walls"].clone()
    };
    assert_eq!(list_walls("", "S#E"), json!([[0, 1]]));
    assert_eq!(list_walls("--xy --one-based", "S#E"), json!([[2, 1]]));
    assert_eq!(list_walls("", "S.E"), json!([]));
    assert_eq!(list_walls("", ROOMS), json!([[[0, 0], [1, 0]]]));
}

#[test]
fn results_on_a_ros_map_are_in_meters() {
    let directory = TestDirectory::with_files(&ROS_MAP);
    let solve = |args: &str| directory.run(&format!("{SOLVE_ROS_MAP} {args}"), "");
    solve("-f waypoints")
        .assert_output(0, "x,y\n-0.375,1.125\n-0.375,1.625\n0.375,1.625\n0.375,1.125\n");
    solve("-f length").assert_output(0, "1.75000000\n");
    assert!(solve("").stdout.ends_with("(0.375,1.125) \ntotal steps:7\ntotal cost:1.75000000\n"));
    let result = &solve("-f json").parse_json_lines()[0];
    assert_eq!(
        [&result["start"], &result["path"][1]],
        [&json!([-0.375, 1.125]), &json!([-0.375, 1.375])]
    );
    assert_eq!(result["length"], 1.75);
    let expected = "0.50000000,0.75000000,1,1.25000000\n0.25000000,,,1.50000000\n0,,,1.75000000\n";
    directory.run("distances map.yaml --start -0.4,1.1 -f csv", "").assert_output(0, expected);
}

#[test]
fn a_result_on_a_ros_map_is_drawn_over_its_image() {
    let png =
        TestDirectory::with_files(&ROS_MAP).run(&format!("{SOLVE_ROS_MAP} -f png --scale 10"), "");
    let image = image::load_from_memory(&png.stdout_bytes).unwrap().to_rgb8();
    let colors = [(0, 0), (20, 20), (20, 5)].map(|(x, y)| image[(x, y)].0);
    assert_eq!(image.dimensions(), (40, 30));
    assert_eq!(colors, [[254; 3], [0; 3], [0xe6, 0x2e, 0x4d]]);
}

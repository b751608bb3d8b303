use crate::support::TestDirectory;

const YAML: &str = "image: floor.pgm\nresolution: 0.5\norigin: [-1.0, 2.0, 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
/// The left column has the top left cell, an unknown cell and the bottom left cell.
const IMAGE: &str = "P2\n# floor\n3 3\n255\n254 254 254\n205 0 254\n254 254 254\n";
const SOLVE: &str = "solve map.yaml -f moves --start -0.9,3.4 --goal -1,2";

fn create_map(yaml: &str, image: &str) -> TestDirectory {
    TestDirectory::with_files(&[("map.yaml", yaml), ("floor.pgm", image)])
}

#[test]
fn unknown_cells_are_walls_unless_opened() {
    let directory = create_map(YAML, IMAGE);
    directory.run(SOLVE, "").assert_output(0, "RRDDLL\n");
    directory.run(&format!("{SOLVE} --wall occupied"), "").assert_output(0, "RRDDLL\n");
    directory.run(&format!("{SOLVE} --open unknown"), "").assert_output(0, "DD\n");
    directory
        .run(&format!("{SOLVE} --open gray"), "")
        .assert_rejected("one of `free`, `occupied`, `unknown`");
}

#[test]
fn thresholds_negate_and_mode_give_the_occupancy() {
    let grays = "P2 6 1 255 0 50 100 150 205 255\n";
    for (from, to, flags, expected) in [
        ("", "", "", "#####."),
        ("", "", "--open unknown", "##...."),
        ("0.196", "0.25", "", "####.."),
        ("negate: 0", "negate: 1", "--open unknown", "....##"),
        ("negate: 0", "negate: true", "", ".#####"),
        ("negate: 0", "negate: 0\nmode: scale", "--open unknown", "####.."),
        ("negate: 0", "negate: 0\nmode: scale", "--open 1-50", "###..."),
        ("negate: 0", "negate: 1\nmode: raw", "", ".#####"),
        ("negate: 0", "negate: 0\nmode: raw", "--open 50 --open unknown", "..#..."),
    ] {
        let directory = create_map(&YAML.replacen(from, to, 1), grays);
        directory
            .run(&format!("convert map.yaml -f ascii {flags}"), "")
            .assert_output(0, &format!("{expected}\n"));
    }
}

#[test]
fn a_transparent_pixel_is_unknown() {
    let directory = create_map(&YAML.replace("pgm", "png"), "");
    let image = image::GrayAlphaImage::from_raw(3, 1, vec![255, 255, 255, 254, 0, 255]).unwrap();
    image.save(directory.0.path().join("floor.png")).unwrap();
    directory.run("convert map.yaml -f ascii", "").assert_output(0, ".##\n");
    directory.run("convert map.yaml -f ascii --open unknown", "").assert_output(0, "..#\n");
}

#[test]
fn gray_levels_are_scaled_from_any_depth_or_color() {
    for image in [
        "P2 3 1 15 15 9 0\n",
        "P2 3 1 65535 65535 40000 0\n",
        "P3 3 1 255 255 255 0 0 255 0 0 0 255\n",
    ] {
        let directory = create_map(YAML, image);
        directory.run("convert map.yaml -f ascii", "").assert_output(0, ".##\n");
        directory.run("convert map.yaml -f ascii --open unknown", "").assert_output(0, "..#\n");
    }
}

#[test]
fn yaml_may_be_in_any_style() {
    let block = format!(
        "# saved by hand\r\n---\r\nname: lab\r\n{}",
        YAML.replace("[-1.0, 2.0, 0.0]", "\n- -1\n- 2\n- 0").replace('\n', "\r\n")
    );
    let flow = format!("{{{}}}", YAML.trim().replace('\n', ", "));
    for yaml in
        [block, flow, format!("\u{feff}{}", YAML.replace("floor.pgm", "\"./floor.pgm\" # gray"))]
    {
        create_map(&yaml, IMAGE).run(SOLVE, "").assert_output(0, "RRDDLL\n");
    }
}

#[test]
fn yaw_rotates_the_map_around_its_origin() {
    let directory = create_map(&YAML.replace("0.0]", "1.5707963]"), IMAGE);
    directory
        .run("solve map.yaml -f moves --start -2.25,2.25 --goal -1.25,3.25", "")
        .assert_output(0, "RRDD\n");
}

#[test]
fn radius_is_in_meters() {
    let directory = create_map(&YAML.replace("0.5", "0.05"), "P2 6 1 255 0 255 255 255 255 255\n");
    directory.run("convert map.yaml -f ascii --radius 0.15", "").assert_output(0, "####..\n");
    directory.run("convert map.yaml -f ascii --radius 0.149", "").assert_output(0, "###...\n");
}

#[test]
fn invalid_maps_are_rejected_with_the_cause() {
    let aliases: String = (1..12)
        .map(|level| {
            format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(","))
        })
        .collect();
    for (yaml, message) in [
        (YAML.replace("floor.pgm", "absent.pgm"), "`absent.pgm`"),
        (YAML.replace("floor.pgm", "."), "not a regular file"),
        (YAML.replace("floor.pgm", "map.yaml"), "`map.yaml`"),
        (YAML.replace("resolution: 0.5\n", ""), "missing field `resolution`"),
        (YAML.replace("0.5", "0"), "`resolution` is `0`"),
        (YAML.replace("0.5", "fine"), "map.yaml:2:13: invalid ROS map"),
        (YAML.replace("0.65", "65"), "`occupied_thresh` is `65`"),
        (format!("{YAML}mode: binary"), "trinary, scale or raw"),
        (format!("{YAML}a0: &a0 0\n{aliases}"), "invalid ROS map"),
    ] {
        create_map(&yaml, IMAGE).run(SOLVE, "").assert_rejected(message);
    }
    let directory = create_map(YAML, IMAGE);
    directory.run("solve --start 0,0 --goal 0,0", YAML).assert_rejected("pass the map's path");
    directory
        .run("solve map.yaml --start -1.1,2 --goal -1,2", "")
        .assert_rejected("-1.1,2 is outside");
    directory.run("solve map.yaml", "").assert_rejected("X,Y in meters");
}

#[test]
fn output_never_replaces_the_image() {
    let directory = create_map(YAML, IMAGE);
    directory.run(&format!("{SOLVE} -o ./floor.pgm"), "").assert_rejected("input");
    assert_eq!(directory.read("floor.pgm"), IMAGE.as_bytes());
}

#[test]
fn positions_and_lengths_are_in_meters() {
    let directory = create_map(YAML, IMAGE);
    let solve = |flags: &str| {
        directory.run(&format!("solve map.yaml --start -0.9,3.4 --goal -1,2 {flags}"), "")
    };
    solve("-f length").assert_output(0, "3\n");
    solve("-f waypoints").assert_output(0, "x,y\n-0.75,3.25\n0.25,3.25\n0.25,2.25\n-0.75,2.25\n");
    solve("-f length --turn-cost 0.1").assert_output(0, "3.20000000\n");
    solve("-f length --weight unknown=2").assert_output(0, "1.50000000\n");
    solve("-f length --open unknown --via -0.3,3.1").assert_output(0, "2\n");
    solve("--weights").assert_rejected("--weight unknown=5");
    directory
        .run("solve map.yaml -f length --queries -", "-0.9,3.4 0.1,2.6\n")
        .assert_output(0, "1.50000000\n");
}

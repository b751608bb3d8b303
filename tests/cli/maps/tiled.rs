use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use serde_json::json;

use crate::support::{CommandOutput, TestDirectory, run};

const FLIP_FLAGS: u32 = 0xf000_0000;
/// Three rows of three. The path from 0,0 to 2,0 is RRDDLL.
const TILES: [u32; 9] = [0, FLIP_FLAGS, 0, 7, 7 | FLIP_FLAGS, 0, 0, 0, 0];
const SOLVE: &str = "solve -f moves --start 0,0 --goal 2,0";

fn format_map(attributes: &str, content: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map {attributes} tilewidth=\"32\" tileheight=\"16\">\n{content}\n</map>\n"
    )
}

fn format_small_map(content: &str) -> String {
    format_map(r#"orientation="orthogonal" width="3" height="3""#, content)
}

fn format_layer(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="3"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn encode_tiles(tiles: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut encoded = Vec::new();
    match compression {
        "zlib" => flate2::read::ZlibEncoder::new(&bytes[..], Compression::fast())
            .read_to_end(&mut encoded),
        "gzip" => {
            flate2::read::GzEncoder::new(&bytes[..], Compression::fast()).read_to_end(&mut encoded)
        }
        "zstd" => encoded.write(&ruzstd::encoding::compress_to_vec(
            &bytes[..],
            ruzstd::encoding::CompressionLevel::Fastest,
        )),
        _ => encoded.write(&bytes),
    }
    .unwrap();
    STANDARD.encode(encoded)
}

fn format_base64_map(text: &str, compression: &str) -> String {
    format_small_map(&format!(
        "<layer width=\"3\" height=\"3\"><data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n </data></layer>"
    ))
}

/// Solves from the object `x` to itself in an empty 8x8 map that also has `content`.
fn locate_object(directory: &TestDirectory, orientation: &str, content: &str) -> CommandOutput {
    let layer = format!(r#"<layer><data encoding="csv">{}</data></layer>"#, ["0"; 64].join(","));
    let attributes = format!(r#"orientation="{orientation}" width="8" height="8""#);
    directory.write("map.tmx", format_map(&attributes, &format!("{content}{layer}")));
    directory.run("solve map.tmx --start x --goal x -f json", "")
}

#[track_caller]
fn assert_start(output: &CommandOutput, expected: [usize; 2]) {
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert_eq!(output.parse_json_lines()[0]["start"], json!(expected));
}

#[test]
fn every_encoding_gives_the_same_grid() {
    let csv = TILES.map(|tile| tile.to_string()).join(",\r\n");
    let elements = TILES
        .map(|gid| if gid == 0 { "<tile/>".into() } else { format!("<tile gid=\"{gid}\"/>") })
        .join("\n");
    let format_json = |layer: serde_json::Value| {
        json!({"height": 3, "width": 3, "tilewidth": 8, "tileheight": 8, "layers": [layer]})
            .to_string()
    };
    let mut maps = vec![
        format_small_map(&format_layer("walls", &csv)),
        format_small_map(&format_layer("walls", &format!("<![CDATA[{csv}]]>&#10;"))),
        format_small_map(&format!("<layer><data>{elements}</data></layer>")),
        format!(
            "\u{feff}<!DOCTYPE map SYSTEM \"map.dtd\"><!-- level 1 -->{}",
            &format_small_map(&format_layer("", &csv))[21..]
        ),
        format_json(json!({"data": TILES, "width": 3, "height": 3})),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = encode_tiles(&TILES, compression);
        maps.push(format_base64_map(&text, compression));
        maps.push(format_base64_map(&format!("{}\r\n{}", &text[..10], &text[10..]), compression));
        let layer = json!({"data": text, "encoding": "base64", "compression": compression});
        maps.push(format_json(layer).replace('/', "\\/"));
    }
    for map in maps {
        run(SOLVE, &map).assert_output(0, "RRDDLL\n");
        run(&format!("{SOLVE} --wall 7"), &map).assert_output(0, "RRDDLL\n");
    }
}

#[test]
fn flags_name_tile_ids_and_ranges() {
    let map = format_small_map(&format_layer("ground", "1,2,3, 8,9,3, 1,1,1"));
    for flags in
        ["--wall 8-9", "--wall 8 --wall 9", "--open 1-3", "--open 1-3 --wall 4-9 --wall 50"]
    {
        run(&format!("{SOLVE} {flags}"), &map).assert_output(0, "RRDDLL\n");
    }
    run("solve -f moves --wall 8-9 --start 2 --goal 3", &map).assert_output(0, "R\n");
    run(&format!("{SOLVE} --wall 80"), &map).assert_rejected("`--wall 80` matches no cell");
    run(&format!("{SOLVE} --wall 8 --open 1-3"), &map)
        .assert_rejected("the value 9 at 1,1 has no role");
    run(&format!("{SOLVE} --wall 3-9 --open 1-3"), &map)
        .assert_rejected("`--wall 3-9` and `--open 1-3` overlap");
    run(&format!("{SOLVE} --wall #"), &map).assert_rejected("--wall takes a number");
}

#[test]
fn a_cell_is_a_wall_in_any_selected_layer_and_empty_only_in_all() {
    let map = format_small_map(
        &[
            format_layer("ground", "1,1,1, 0,1,0, 1,1,1"),
            format_layer("props", "0,0,0, 0,5,2, 0,0,0"),
        ]
        .concat(),
    );
    for flags in ["--open 1-2", "--wall 0 --wall 5"] {
        run(&format!("{SOLVE} --layer props --layer ground {flags}"), &map)
            .assert_output(0, "RRDDLL\n");
    }
    run(&format!("{SOLVE} --layer props"), &map).assert_output(0, "DD\n");
}

#[test]
fn layer_errors_list_the_names_that_exist() {
    let (open, blocked) = ("0,0,0,0,0,0,0,0,0", "0,0,0,1,1,0,0,0,0");
    let map = format_small_map(&format!(
        r#"<group name="a">{}</group><group name="b">{}</group>{}{}{}"#,
        format_layer("walls", open),
        format_layer("walls", blocked),
        format_layer("copy", open),
        format_layer("copy", blocked),
        format_layer("Tom &amp; Jerry", open),
    ));
    let names = "`a/walls`, `b/walls`, `copy#1`, `copy#2`, `Tom & Jerry`";
    run(SOLVE, &map).assert_rejected(&format!("select one with --layer: {names}"));
    run(&format!("{SOLVE} --layer Walls"), &map).assert_rejected(names);
    run(&format!("{SOLVE} --layer walls"), &map)
        .assert_rejected("2 layers are named `walls`; --layer takes `a/walls`, `b/walls`");
    for (layer, moves) in [("a/walls", "DD\n"), ("b/walls", "RRDDLL\n"), ("copy#2", "RRDDLL\n")] {
        run(&format!("{SOLVE} --layer {layer}"), &map).assert_output(0, moves);
    }
}

#[test]
fn an_infinite_map_spans_the_chunks_of_all_layers() {
    let map = format_map(
        r#"width="1" height="1" infinite="1""#,
        r#"<layer name="walls"><data encoding="csv">
            <chunk x="0" y="0" width="2" height="2">1,0,0,0</chunk>
            <chunk x="-2" y="-2" width="2" height="2">0,1,0,1</chunk>
           </data></layer>
           <layer name="sky"><data encoding="csv"><chunk x="2" y="0" width="2" height="2">0,0,0,0</chunk></data></layer>
           <layer name="unused"><data encoding="csv"/></layer>
           <objectgroup><object name="a" x="-64" y="-31.5"/><object name="b" x="40" y="0"/></objectgroup>"#,
    );
    run("convert --layer walls --start a --goal b -f ascii", &map)
        .assert_output(0, "S#....\n.#....\n..#E..\n......\n")
        .assert_stderr_contains("the top left cell is the tile at x=-2, y=-2");
    run("solve --layer unused --start a --goal b -f steps", &map).assert_output(0, "5\n");
    let solve = "solve --layer walls --start 0,0 --goal 0,0";
    run(solve, map.replace(r#"x="-2" y="-2""#, r#"x="-1" y="-1""#))
        .assert_rejected("overlaps another");
    run(solve, map.replace(r#"x="-2" y="-2""#, r#"x="-60000" y="-60000""#))
        .assert_rejected("stores 12 tiles but spans 60002x60004");
}

#[test]
fn an_object_is_in_the_tile_under_its_center() {
    let directory =
        TestDirectory::with_files(&[("top.tsx", r#"<tileset objectalignment="topright"/>"#)]);
    let tilesets =
        r#"<tileset firstgid="1" source="absent.tsx"/><tileset firstgid="9" source="top.tsx"/>"#;
    for (orientation, object, expected) in [
        ("orthogonal", r#"x="64" y="48"><point/>"#, [3, 2]),
        ("orthogonal", r#"x="64" y="48" width="96" height="48">"#, [4, 3]),
        ("orthogonal", r#"x="64" y="48" width="96" height="48" rotation="90">"#, [6, 1]),
        ("orthogonal", r#"x="64" y="48"><polygon points="0,0 -60,0 -60,40"/>"#, [4, 1]),
        ("orthogonal", r#"x="64" y="48" width="32" height="16" gid="2147483650">"#, [2, 2]),
        ("orthogonal", r#"x="64" y="48"><polyline points="0,0 -60,0 -60,40"/>"#, [3, 2]),
        ("orthogonal", r#"x="64" y="48" gid="2">"#, [2, 2]),
        ("orthogonal", r#"x="64" y="48" width="32" height="16" gid="9">"#, [3, 1]),
        ("isometric", r#"x="64" y="48" width="16" height="16">"#, [3, 4]),
        ("isometric", r#"x="64" y="48" width="32" height="16" gid="2">"#, [2, 3]),
    ] {
        let content =
            format!(r#"{tilesets}<objectgroup><object name="x" {object}</object></objectgroup>"#);
        assert_start(&locate_object(&directory, orientation, &content), expected);
    }
    let nested = r#"<group offsetx="32"><objectgroup offsetx="32" offsety="16"><object type="x"/></objectgroup></group>"#;
    assert_start(&locate_object(&directory, "orthogonal", nested), [1, 2]);
    locate_object(
        &directory,
        "orthogonal",
        r#"<objectgroup><object name="x" x="-0.5"/></objectgroup>"#,
    )
    .assert_rejected("the object `x` is outside the 8x8 grid");
    locate_object(
        &directory,
        "orthogonal",
        r#"<objectgroup><object name="a b"/><object type="door"/></objectgroup>"#,
    )
    .assert_rejected("the names are `a b`, `door`");
}

#[test]
fn an_object_inherits_from_its_template() {
    let directory = TestDirectory::with_files(&[
        ("box.tx", r#"<template><object name="x" width="96" height="48"/></template>"#),
        (
            "tile.tj",
            r#"{"object": {"name": "x", "gid": 1, "width": 32, "height": 16}, "tileset": {"firstgid": 1, "source": "top.tsj"}}"#,
        ),
        ("top.tsj", r#"{"objectalignment": "topright"}"#),
    ]);
    let locate = |attributes: &str| {
        locate_object(
            &directory,
            "orthogonal",
            &format!(r#"<objectgroup><object x="64" y="48" {attributes}/></objectgroup>"#),
        )
    };
    assert_start(&locate(r#"template="box.tx""#), [4, 3]);
    assert_start(&locate(r#"template="box.tx" width="2""#), [4, 2]);
    assert_start(&locate(r#"template="tile.tj""#), [3, 1]);
    locate(r#"template=".""#).assert_rejected("not a regular file");
    locate(r#"name="x" template="absent.tx""#).assert_rejected("absent.tx");
    directory.run("solve map.tmx --start 0,0 --goal 0,1 -f moves", "").assert_output(0, "R\n");
}

#[test]
fn invalid_maps_are_rejected_with_the_cause() {
    let valid = format_small_map(&format_layer("walls", "0,0,0,0,0,0,0,0,0"));
    let mut corrupt_zlib = STANDARD.decode(encode_tiles(&TILES, "zlib")).unwrap();
    *corrupt_zlib.last_mut().unwrap() ^= 1;
    for (map, message) in [
        (valid.repeat(2), "a second root element"),
        (valid.replace("orthogonal", "hexagonal"), "orientation is `hexagonal`"),
        (valid.replace("orthogonal", "staggered"), "orientation is `staggered`"),
        (valid.replace("0,0</", "0</"), "need 9 tiles, but there are 8"),
        (valid.replace("0</", "0,0</"), "need 9 tiles, but there are more"),
        (
            valid.replace("0</", "-1</"),
            ":3:79: the layer `walls` has invalid data: `-1` is not an integer",
        ),
        (valid.replace("\"3\"", "\"60000\""), "need 3600000000 tiles, but there are 9"),
        (
            valid.replace("\"3\"", "\"three\""),
            ":2:1: invalid Tiled XML: <map> has the invalid width `three`",
        ),
        (valid.replace("\"32\"", "\"0\""), "`tilewidth` is `0`"),
        (valid.replace("0</", "&zero;</"), "the entity `&zero;`"),
        (format_base64_map(&encode_tiles(&[0; 100_000], "zstd"), "zstd"), "but there are more"),
        (format_base64_map(&STANDARD.encode(corrupt_zlib), "zlib"), "has invalid data"),
        (format_base64_map("AAAA", "lzma"), "the compression `lzma`"),
        (format_small_map(&"<group>".repeat(1000)), "nested more than 64 deep"),
        (r#"<tileset name="dungeon"></tileset>"#.into(), "no layer that holds a grid"),
    ] {
        run(SOLVE, map).assert_rejected(message);
    }
}

#[test]
fn output_never_replaces_a_tileset_or_its_image() {
    let content = format!(
        r#"<tileset firstgid="1" source="set.tsx"/>{}"#,
        format_layer("walls", "0,0,0,0,0,0,0,0,0")
    );
    let directory = TestDirectory::with_files(&[
        ("map.tmx", &format_small_map(&content)),
        ("set.tsx", r#"<tileset><image source="set.png"/></tileset>"#),
        ("set.png", "pixels"),
    ]);
    for name in ["set.tsx", "set.png"] {
        let before = directory.read(name);
        directory.run(&format!("{SOLVE} map.tmx -o {name}"), "").assert_rejected("input");
        assert_eq!(directory.read(name), before);
    }
}

#[test]
fn a_large_json_array_keeps_its_values_and_error_locations() {
    let rows: Vec<String> = (0..200)
        .map(|row| {
            (0..200).map(|col| ((row * col) % 1200).to_string()).collect::<Vec<_>>().join(", ")
        })
        .collect();
    let format_json = |rows: &[String]| {
        format!(
            r#"{{"height": 200, "layers": [{{"data": [{}]}}], "tilewidth": 8, "tileheight": 8, "width": 200}}"#,
            rows.join(",\n\t")
        )
    };
    let format_cell = |value: usize| if (100..=1000).contains(&value) { '#' } else { '.' };
    let expected: String = (0..200)
        .flat_map(|row| (0..200).map(move |col| format_cell(row * col % 1200)).chain(['\n']))
        .collect();
    run("convert -f ascii --wall 100-1000", format_json(&rows)).assert_output(0, &expected);
    let mut damaged = rows;
    damaged[150].insert(3, '-');
    run("convert -f ascii", format_json(&damaged))
        .assert_rejected(":151:5: the layer `` has invalid data: `-150`");
}

#[test]
fn objects_are_endpoints_waypoints_and_items() {
    let solve = |flags: &str| {
        run(
            &format!("solve -f steps --layer walls {flags}"),
            include_str!("../../../mazes/crypt.tmx"),
        )
    };
    solve("--start player --goal key").assert_output(0, "10\n");
    solve("--start player --goal player --via exit").assert_output(0, "26\n");
    solve("--start player --goal exit --collect key").assert_output(0, "23\n");
    solve("--start player --goal exit --via key")
        .assert_rejected("objects in 2 cells are named `key`");
    for flags in [
        "",
        "--start player",
        "--start 1,1 --goal door",
        "--start 1,1 --goal 1,2 --via door",
        "--start 1,1 --goal 1,2 --collect door",
    ] {
        solve(flags).assert_rejected("`exit`, `key`, `player`");
    }
}

#[test]
fn the_top_tile_with_a_weight_gives_the_cost() {
    let map = format_small_map(
        &[
            format_layer("ground", "1,2,2, 9,9,2, 1,1,1"),
            format_layer("props", "0,3,4, 0,0,0, 0,0,0"),
        ]
        .concat(),
    );
    let solve = "solve -f length --start 0,0 --goal 2,0 --wall 9 --layer props --layer ground";
    run(&format!("{solve} --weight 2=10 --weight 3=0.5"), &map).assert_output(0, "23.50000000\n");
    run(&format!("{solve} --weights"), &map).assert_output(0, "12\n");
}

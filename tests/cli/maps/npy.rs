use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use maze_bfs::parse::{self, Needs, Options};
use maze_bfs::{Cell, Weight};

use crate::support::run;

fn encode_array(dtype: &str, is_column_major: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_column_major { "True" } else { "False" };
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// Encodes a `value` from 0 to 9 as `dtype`.
fn encode_value(dtype: &str, value: u8) -> Vec<u8> {
    const HALF_FLOATS: [u16; 10] =
        [0, 0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800, 0x4880];
    let mut bytes = match &dtype[1..] {
        "f2" => HALF_FLOATS[usize::from(value)].to_le_bytes().to_vec(),
        "f4" => f32::from(value).to_le_bytes().to_vec(),
        "f8" => f64::from(value).to_le_bytes().to_vec(),
        _ => u64::from(value).to_le_bytes()[..dtype[2..].parse().unwrap()].to_vec(),
    };
    if dtype.starts_with('>') {
        bytes.reverse();
    }
    bytes
}

fn encode_floats(shape: &str, values: &[f32]) -> Vec<u8> {
    encode_array(
        "<f4",
        false,
        shape,
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_dtype_and_order_gives_the_stored_walls_and_costs(
        kind in prop::sample::select(&["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]),
        byte_order in prop::sample::select(&["<", ">"]),
        (is_column_major, numeric_weights, has_fraction) in any::<(bool, bool, bool)>(),
        (row_count, column_count) in prop::sample::select(&[(1, 9), (3, 64), (2, 131), (70, 3)]),
        mut values in prop::collection::vec(0..10_u8, 262),
    ) {
        values[..3].copy_from_slice(&[1, 0, 7]);
        let dtype = format!("{byte_order}{kind}");
        let data: Vec<u8> = values[..row_count * column_count].iter().flat_map(|&value| encode_value(&dtype, value)).collect();
        let bytes = encode_array(&dtype, is_column_major, &format!("{row_count}, {column_count}"), &data);
        let override_cost = if has_fraction { 0.5 } else { 20.0 };
        let options = Options {
            walls: vec!["0".into(), "6.5-8".into()],
            symbol_weights: if values[..row_count * column_count].contains(&3) { vec![("3".into(), Weight::new(override_cost)?)] } else { vec![] },
            numeric_weights,
            needs: Needs::NoEnds,
            ..Options::default()
        };
        let maze = parse::read(&bytes[..], &options)?;
        prop_assert_eq!((maze.grid().rows(), maze.grid().cols()), (row_count, column_count));
        for cell in (0..row_count).flat_map(|row| (0..column_count).map(move |col| Cell::new(row, col))) {
            let index = if is_column_major { cell.col * row_count + cell.row } else { cell.row * column_count + cell.col };
            let expected_cost = match values[index] {
                0 | 7 | 8 => None,
                3 => Some(override_cost),
                value => Some(if numeric_weights { value.into() } else { 1.0 }),
            };
            prop_assert_eq!(maze.grid().is_open(cell).then(|| maze.grid().weight(cell).get()), expected_cost);
        }
    }
}

#[test]
fn the_values_of_laby_txt_need_no_flags() {
    run("solve -f moves", encode_array("|u1", false, "2, 3", &[5, 0, 1, 1, 0, 8]))
        .assert_output(0, "RDR\n");
    run("solve -f moves", encode_array("|u1", true, "2, 3", &[5, 1, 0, 0, 1, 8]))
        .assert_output(0, "RDR\n");
    let booleans = encode_array("|b1", false, "2, 3", &[0, 0, 1, 255, 0, 0]);
    run("solve -f moves", &booleans)
        .assert_output(0, "RDR\n")
        .assert_stderr_contains("`1` is read as wall");
    run("solve -f moves --open False --start 1,2 --goal 0,0", &booleans).assert_output(0, "LUL\n");
    run("solve -f moves --start 2 --goal 3", encode_array("|u1", false, "1, 3", &[3, 0, 2]))
        .assert_output(0, "LL\n");
}

#[test]
fn the_header_may_have_any_version_key_order_and_spacing() {
    let header = r#"{"shape":(1L,3L),"fortran_order" : False,"descr":"|i1"}"#;
    let bytes = [
        b"\x93NUMPY\x03\x00",
        &(header.len() as u32).to_le_bytes()[..],
        header.as_bytes(),
        &[5, 0, 8],
    ]
    .concat();
    run("solve -f moves", bytes).assert_output(0, "RR\n");
}

#[test]
fn endpoints_are_not_inferred_if_zero_may_be_the_wall() {
    let bytes = encode_array("|u1", false, "3, 3", &[0, 1, 0, 0, 1, 0, 0, 1, 0]);
    run("solve", &bytes).assert_rejected("add --wall 1 if 1 is the wall");
    run("solve -f moves --wall 0", &bytes).assert_output(0, "DD\n");
}

#[test]
fn flags_match_floats_and_nan_needs_a_role() {
    let bytes = encode_floats("2, 3", &[0.0, 0.0, 0.1, f32::NAN, 0.0, 0.0]);
    run("convert -f ascii --wall 0.1 --wall nan", &bytes).assert_output(0, "S.#\n#.E\n");
    run("convert -f ascii --open 0", &bytes).assert_output(0, "S.#\n#.E\n");
    run("solve --wall 0.05-1", &bytes).assert_rejected("the value at 1,0 is NaN");
    run("solve", &bytes).assert_rejected("the value 0.1 at 0,2 has no role");
}

#[test]
fn invalid_costs_name_the_cell() {
    let options = Options { numeric_weights: true, ..Options::default() };
    for value in [0.0, -2.0, f32::INFINITY] {
        let error =
            parse::read(&encode_floats("2, 2", &[1.0, 2.0, value, 1.0])[..], &options).unwrap_err();
        assert!(
            error.to_string().contains(&format!("the value {value} at 1,0 is not a positive cost")),
            "{error}"
        );
    }
}

#[test]
fn other_arrays_are_rejected_with_the_cause() {
    for (dtype, shape, data_length, message) in [
        ("|O", "2, 2", 32, "dtype is `|O`"),
        ("|O", "", 32, "dtype is `|O`"),
        ("<c8", "2, 2", 32, "dtype is `<c8`"),
        ("<U1", "2, 2", 16, "dtype is `<U1`"),
        ("|u1", "4,", 4, "shape is [4]"),
        ("|u1", "2, 2, 3", 12, "shape is [2, 2, 3]"),
        ("|u1", "0, 2", 0, "empty"),
        ("|u1", "2, 2", 3, "too short for the array's shape, 2x2"),
        ("<f8", "60000, 60000", 8, "too short"),
        ("|u1", "99999999, 2", 8, "rows"),
        ("|u1", "-1, 2", 8, "no valid `shape`"),
        ("|u1", "2, 2", 5, "more data after the 2x2 array"),
    ] {
        run("solve", encode_array(dtype, false, shape, &vec![0; data_length]))
            .assert_rejected(message);
    }
}

#[test]
fn written_arrays_read_back() {
    let maze = "5 0 1\n1 0 8\n";
    run("convert", run("convert -f npy", maze).stdout_bytes).assert_output(0, maze);
    let weighted = run("convert -f npy --weights --wall 9", "1 2.5 9\n9 3 4\n").stdout_bytes;
    run("solve -f length --weights --wall inf --wall 0", &weighted)
        .assert_output(0, "9.50000000\n");
    run("solve --weights --wall inf --wall 77", &weighted)
        .assert_rejected("`--wall 77` matches no cell");
}

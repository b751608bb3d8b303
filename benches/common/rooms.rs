//! The room formats that the program reads but does not write.

/// Converts a hex file to the `underscores`, `num` and `maz` formats, and returns each with its name.
pub(crate) fn convert_hex(hex: &str) -> [(&'static str, Vec<u8>); 3] {
    let parse_digits = |row: &str| row.chars().filter_map(|digit| digit.to_digit(16)).collect();
    let walls: Vec<Vec<u32>> =
        hex.lines().take_while(|row| !row.is_empty()).map(parse_digits).collect();

    let mut underscores = " _".repeat(walls[0].len());
    for row in &walls {
        underscores.push('\n');
        underscores.extend(row.iter().map(|room| ["  ", " _", "| ", "|_"][*room as usize >> 2]));
        underscores.push('|');
    }
    let list_column = |x: usize| walls.iter().rev().enumerate().map(move |(y, row)| (x, y, row[x]));
    let rooms = (0..walls[0].len()).flat_map(list_column);
    let format_line = |(x, y, room): (usize, usize, u32)| {
        let [north, east, south, west] = [0, 1, 2, 3].map(|side| room >> side & 1);
        format!("{x} {y} {north} {east} {south} {west}\n")
    };
    let num: String = rooms.clone().map(format_line).collect();
    let maz = rooms.map(|(_, _, room)| room as u8).collect();
    [("underscores", underscores.into()), ("num", num.into()), ("maz", maz)]
}

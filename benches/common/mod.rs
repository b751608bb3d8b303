use std::time::Instant;

/// Returns the median milliseconds of at least three runs, and of more while they take under 0.3 s in all.
pub(crate) fn measure_median_ms<T>(mut run: impl FnMut() -> T) -> f64 {
    let mut times: Vec<f64> = Vec::new();
    while times.len() < 3 || times.iter().sum::<f64>() < 300.0 && times.len() < 200 {
        let start_time = Instant::now();
        std::hint::black_box(run());
        times.push(start_time.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Prints a row of a Markdown table.
pub(crate) fn print_row(name: &str, times: impl IntoIterator<Item = f64>) {
    let format_cell =
        |time: f64| format!(" {time:.*} |", if time < 1.0 { 2 } else { usize::from(time < 10.0) });
    println!("| {name} |{}", times.into_iter().map(format_cell).collect::<String>());
}

pub(crate) fn print_header(names: &[&str]) {
    println!("\n| {} |\n|---|{}", names.join(" | "), "---:|".repeat(names.len() - 1));
}

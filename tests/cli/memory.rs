//! Running out of memory is exit 2 with a message, never a signal.

use crate::shell::{create_directory, run_shell};

#[test]
fn a_maze_that_does_not_fit_is_an_error() {
    for script in [
        "$M generate --size 60000x60000 --seed 1",
        "yes $(printf %08000d 0) 2> /dev/null | head -n 8000 | $M distances --start 0,0",
    ] {
        run_shell(&create_directory(), &format!("ulimit -v 200000; {script}"))
            .assert_rejected("out of memory");
    }
}

#[test]
fn a_maze_that_does_not_fit_does_not_affect_later_inputs() {
    let script = "ulimit -v 200000; yes $(printf %08000d 0) 2> /dev/null | head -n 8000 |
        $M solve - maze --start 0,0 --goal 1,2 --explored -f steps";
    run_shell(&create_directory(), script)
        .assert_output(2, "-:error\nmaze:3\n")
        .assert_stderr_contains("<stdin>: out of memory");
}

#[test]
fn no_memory_limit_causes_a_signal() {
    let directory = create_directory();
    directory.run("generate --size 201x201 --seed 1 -o large.txt", "").assert_output(0, "");
    directory.run("convert large.txt -o large.svg", "").assert_output(0, "");
    // The limits begin at the lowest one that lets the program load and solve a tiny maze.
    let script = "ulimit -c 0; limit=4000
        until (ulimit -v $limit; exec $M solve maze) > /dev/null 2>&1; do limit=$((limit + 500)); done
        for extra in $(seq 500 300 4000); do
            for args in 'solve large.txt large.txt' 'solve large.svg' 'distances large.txt -f png'; do
                (ulimit -v $((limit + extra)); RUST_BACKTRACE=0 exec $M $args) > /dev/null 2> log
                echo $? $(grep -c -m 1 'out of memory' log)
            done
        done | sort -u";
    run_shell(&directory, script).assert_output(0, "0 0\n2 1\n");
}

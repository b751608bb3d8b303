//! `-o FILE`: the format, atomic replacement, and the attributes of the replaced file.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};

use crate::shell::{READING_COMMANDS, create_directory, run_shell};
use crate::support::SMALL;

#[test]
fn the_extension_implies_the_format() {
    let directory = create_directory();
    for (name, expected_prefix) in [
        ("a.csv", "row,col"),
        ("a.JSON", "{"),
        ("a.jsonl", "{"),
        ("a.svg", "<svg"),
        ("a.txt", "Path:"),
        ("a.out", "Path:"),
    ] {
        directory.run(&format!("solve maze -q -o {name}"), "").assert_output(0, "");
        assert!(directory.read(name).starts_with(expected_prefix.as_bytes()), "{name}");
    }
    directory.run("solve blocked -f steps -o a.csv", "").assert_output(1, "");
    assert_eq!(directory.read("a.csv"), b"no path\n");
}

#[test]
fn the_extension_of_an_unsupported_format_is_rejected() {
    let directory = create_directory();
    let commands = READING_COMMANDS.iter().chain(&["generate"]);
    let cases = commands
        .flat_map(|&command| ["tiff", "pdf", "npz", "tmx", "gz"].map(|name| (command, name)))
        .chain([("solve maze", "npy"), ("check maze answers", "csv"), ("convert maze", "gif")]);
    for (command, extension) in cases {
        run_shell(&directory, &format!("$M {command} -o new.{extension}"))
            .assert_rejected(&format!("cannot write a .{extension} file"));
        assert!(!directory.0.path().join(format!("new.{extension}")).exists());
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_no_temporary_file() {
    let directory = create_directory();
    directory.run("solve invalid -o old", "").assert_rejected("invalid:1:3");
    directory.run("solve maze -f png --scale 60000 -o old", "").assert_rejected("--scale");
    run_shell(&directory, "trap '' XFSZ; ulimit -f 1; $M generate --size 99x99 --seed 1 -o old")
        .assert_rejected("cannot write the output: File too large");
    assert_eq!(directory.read("old"), b"old content");
    assert_eq!(fs::read_dir(directory.0.path()).unwrap().count(), 5);
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    // Writing more than the pipe holds proves that the command has opened its output.
    let script = "mkfifo fifo; $M solve -o new < fifo & exec 3> fifo
        head -c 2000000 /dev/zero | tr '\\0' 0 >&3; kill $!; wait; ls -A";
    run_shell(&create_directory(), script)
        .assert_output(0, "answers\nblocked\nfifo\ninvalid\nmaze\nold\n");
}

#[test]
fn an_input_is_never_replaced() {
    let directory = create_directory();
    run_shell(&directory, "ln -s maze symlink && ln maze hardlink").assert_output(0, "");
    for command in READING_COMMANDS {
        for output in ["./maze", "symlink", "hardlink"] {
            run_shell(&directory, &format!("$M {command} -o {output}"))
                .assert_rejected("it is also an input");
        }
    }
    assert_eq!(directory.read("maze"), SMALL.as_bytes());
}

#[test]
fn a_symlink_is_followed_even_if_dangling() {
    let directory = create_directory();
    for target in ["old", "new"] {
        let script = format!(
            "ln -sf {target} link; $M solve maze -f steps -o link; readlink link; cat {target}"
        );
        run_shell(&directory, &script).assert_output(0, &format!("{target}\n3\n"));
    }
    run_shell(&directory, "ln -s cycle cycle; $M solve maze -o cycle")
        .assert_rejected("too many levels of symbolic links");
}

#[test]
fn a_device_is_written_directly() {
    let script = "echo first > new; $M solve maze -f moves -o /dev/stdout >> new; cat new";
    run_shell(&create_directory(), script).assert_output(0, "first\nRDR\n");
}

#[test]
fn permissions_are_kept_except_setuid_and_setgid() {
    let directory = create_directory();
    for (setup, expected_mode) in
        [("umask 027; rm old", "640"), ("chmod 604 old", "604"), ("chmod 6755 old", "755")]
    {
        let script = format!("{setup}; $M solve maze -f steps -o old; cat old; stat -c %a old");
        run_shell(&directory, &script).assert_output(0, &format!("3\n{expected_mode}\n"));
    }
}

#[test]
fn the_owner_and_group_are_kept() {
    let directory = create_directory();
    let path = directory.0.path().join("old");
    let get_owner = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
    // This needs root. Another user tests with a file of their own.
    let _ = chown(&path, Some(1234), Some(4321));
    let expected_owner = get_owner();
    directory.run("solve maze -f steps -o old", "").assert_output(0, "");
    assert_eq!((directory.read("old"), get_owner()), (b"3\n".into(), expected_owner));
}

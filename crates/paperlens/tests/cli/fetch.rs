use super::paperlens;

/// The exit status and standard error of a fetch from an empty folder.
fn fetch(name: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = paperlens();
    command.current_dir(&folder).args(["data", "fetch", name, "--out", "data", "--mirror", "."]);
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn an_unknown_name_is_a_wrong_call() {
    let (status, message) = fetch("nips");
    assert_eq!(status, Some(2));
    assert!(message.contains("iclr-abstracts, iclr-fulltext"), "{message}");
}

#[test]
fn a_file_that_the_mirror_lacks_is_named() {
    let (status, message) = fetch("iclr-fulltext");
    assert_eq!(status, Some(1));
    assert!(message.starts_with("error: ") && message.contains("_content.json: "), "{message}");
}

//! Snapshots of what the assemblers say.

#[test]
fn messages_match_their_snapshots() {
    crate::snapshots::check_folder("tests/source-errors");
}

//! The dependency rule between screens.

use std::fs;

#[test]
fn screens_import_neither_each_other_nor_the_router() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/app/screens")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.iter().any(|path| path.ends_with("title.rs")));
    for path in paths {
        let source = fs::read_to_string(&path).unwrap();
        let code = source.split("mod tests {").next().unwrap();
        for prefix in ["super::", "screens::", "router::"] {
            assert!(!code.contains(prefix), "{} contains `{prefix}`", path.display());
        }
    }
}

//! The manual's links.

use std::fs;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    docs.filter(is_page).chain([root.join("README.md")]).collect()
}

/// As GitHub makes them of headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |line: &str| {
        let mut title = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        title.retain(|letter| letter.is_alphanumeric() || letter == '-');
        title
    };
    fs::read_to_string(page).unwrap().lines().filter(|l| l.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_links_every_page() {
    let mut unlisted = pages();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there =
                target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.into()));
            assert!(is_there, "{} links to {link}", page.display());
            if page.ends_with("README.md") {
                unlisted.retain(|other| *other != target && *other != page);
            }
        }
    }
    assert_eq!(unlisted, Vec::<PathBuf>::new());
}

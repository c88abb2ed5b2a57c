//! Takes plotly.js out of the `plotly` crate, so that the pages need neither npm nor a CDN.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=web");
    // The first script is plotly.js. The second is MathJax, which no page needs.
    let scripts = plotly::Plot::offline_js_sources();
    let first = scripts.split_once('>').and_then(|(_, rest)| rest.split_once("</script>"));
    let (source, _) = first.ok_or("the plotly crate no longer ships its script in a tag")?;
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("plotly.js"), source)?)
}

//! Draws ratios as bars, in SVG.

const WIDTH: f64 = 640.0;
const LABELS: f64 = 150.0;
const LONGEST_BAR: f64 = 420.0;
const ROW: f64 = 30.0;

/// As many digits as the noise allows.
pub fn figure(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 10.0 { 2 } else { 0 })
}

/// Bars on a logarithmic scale that starts at one half.
pub fn draw(title: &str, bars: &[(&str, f64)]) -> String {
    let length = |ratio: f64| (2.0 * ratio).ln();
    let longest = bars.iter().map(|&(_, ratio)| length(ratio)).fold(1.0, f64::max);
    let height = ROW * (bars.len() as f64 + 1.6);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="14">"#
        ),
        format!(r##"<rect width="{WIDTH}" height="{height}" fill="#fff"/>"##),
        format!(r#"<text x="10" y="24" font-weight="bold">{title}</text>"#),
    ];
    for (&(name, ratio), row) in bars.iter().zip(1..) {
        let (top, width) = (ROW * (f64::from(row) + 0.3), LONGEST_BAR * length(ratio) / longest);
        let colour = if name.starts_with("mariner") { "#1565c0" } else { "#9e9e9e" };
        lines.push(format!(r#"<text x="{}" y="{:.0}" text-anchor="end">{name}</text>"#, LABELS - 8.0, top + 16.0));
        lines.push(format!(r#"<rect x="{LABELS}" y="{top:.0}" width="{width:.0}" height="22" fill="{colour}"/>"#));
        lines.push(format!(r#"<text x="{:.0}" y="{:.0}">{}</text>"#, LABELS + width + 6.0, top + 16.0, figure(ratio)));
    }
    lines.join("\n") + "\n</svg>\n"
}

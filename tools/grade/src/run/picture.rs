//! Cases that press keys and look at the bitmap display.

use mariner_display::{Panel, Picture, Settings, Size, detect};
use mariner_runtime::image::Image;

use crate::suite::Case;

/// The devices that `case` runs with, if it needs any.
pub fn settings(case: &Case, image: &Image) -> Result<Option<Settings>, String> {
    if case.keys.is_none() && case.picture.is_none() {
        return Ok(None);
    }
    let bitmap = detect::Request { is_wanted: case.picture.is_some(), ..case.display }.resolve(image)?;
    // A game polls for keys even when the case has none to give it.
    let keyboard = bitmap.as_ref().is_none_or(|(bitmap, _)| bitmap.base.0 < 0xffff_0000);
    Ok(Some(Settings {
        panel: bitmap.map(|(bitmap, _)| Panel::Bitmap(bitmap)),
        keys: case.keys.clone(),
        keyboard,
        ..Settings::default()
    }))
}

pub fn check(expected: &Picture, found: Option<&Picture>) -> Result<(), String> {
    let found = found.ok_or("the program showed no picture")?;
    let Size { width, .. } = expected.size;
    if found.size != expected.size {
        return Err(format!("the display should be {} pixels, but is {}", expected.size, found.size));
    }
    let mut wrong = expected.pixels.iter().zip(&found.pixels).zip(0..).filter(|((wanted, shown), _)| wanted != shown);
    let Some(((wanted, shown), index)) = wrong.next() else { return Ok(()) };
    let (x, y, count) = (index % width, index / width, 1 + wrong.count());
    Err(format!("{count} pixels differ; the first, at x {x} and y {y}, should be {wanted:#08x}, but is {shown:#08x}"))
}
